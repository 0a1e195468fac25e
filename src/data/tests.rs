use super::*;
use crate::base::fault::Result;
use crate::base::source::Sources;
use crate::number::Number;

/// What `show` makes of a file, or else the error as `LINE:COLUMN: MESSAGE; HELP`.
fn outcome(text: &str, show: impl FnOnce(&SourceFile) -> Result<String>) -> String {
    let file = Sources::default().add("data", text);
    show(&file).unwrap_or_else(|fault| {
        let error = fault.into_diagnostic(file.span(0..0));
        let (line, column) = file.position(error.span.start);
        format!("{line}:{column}: {}; {}", error.message, error.help.unwrap_or_default())
    })
}

fn exact(number: &Number) -> String {
    number.to_rational().unwrap().to_string()
}

/// A header is in brackets, text is in quotes, and `|` parts the rows.
fn csv(text: &str, options: &CsvOptions) -> String {
    let cell = |cell: &Cell| match cell {
        Cell::Text(text) => format!("'{text}'"),
        Cell::Number(number) => exact(number),
    };
    outcome(text, |file| {
        let Table { names, rows } = read_csv(file, options)?;
        let header = names.map(|names| format!("[{}]", names.join(" ")));
        let rows = rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" "));
        Ok(header.into_iter().chain(rows).collect::<Vec<_>>().join("|"))
    })
}

fn with(set: impl FnOnce(&mut CsvOptions)) -> CsvOptions {
    let mut options = CsvOptions::default();
    set(&mut options);
    options
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    for text in [
        "n,x\n1,0.5\n2,1234",
        "Results\n\nn,x\n1,0.5\n\n2,1234\n\n",
        "Results,,\n,,\nn,x,\n1,50%,\n2,\"1,234\",\n",
        "Results, in full;\nn;x\n1;0,5\n2;1.234\n",
        "sep=;\nn;x\n1;1/2\n2;1 234\n",
        "# Made by hand\n# one, two, three\n#\nn\tx\n1\t5e-01\n２\t1.234E+03\n",
        "\"n\",\"x\" \n 1 , .5\n\"2\",+1234\n",
        "n x\n1\t0.5\n  2   1234\n",
        "n|x\n1|0.5\n2|1234\n",
    ] {
        assert_eq!(csv(text, &CsvOptions::default()), "[n x]|1 1/2|2 1234", "{text}");
    }
}

#[test]
fn no_row_is_dropped_split_or_retyped() {
    for (text, read) in [
        ("1e+00,5e-01\n2e+00,1e-02", "1 1/2|2 1/100"),
        ("1.000000000000000000e+00 -2.50e+00\n3.0e+00 4.0e+00", "1 -5/2|3 4"),
        ("2020-01-31,a\n2020-02-01,b", "'2020-01-31' 'a'|'2020-02-01' 'b'"),
        ("row,won\n#.#,1\n# .,0\n###,1", "[row won]|'#.#' 1|'# .' 0|'###' 1"),
        ("#.#,1\n..#,0", "'#.#' 1|'..#' 0"),
        ("#,name\n1,fox", "[# name]|1 'fox'"),
        ("key,n\nsep=,1\nhen,\n,2", "[key n]|'sep=' 1|'hen' ''|'' 2"),
        ("bits,n\n0110,0\n110,10\n0,0.5", "[bits n]|'0110' 0|'110' 10|'0' 1/2"),
        ("day,n\n1/02,1", "[day n]|'1/02' 1"),
        ("# A b-file\n0\t7\n1 800\n2  900", "0 7|1 800|2 900"),
        ("n,note\n1,\"a\n\n\"\"b\"\", c\"\n2,5\" nail", "[n note]|1 'a\n\n\"b\", c'|2 '5\" nail'"),
        ("name,coat\nfox,red", "[name coat]|'fox' 'red'"),
        ("", ""),
    ] {
        assert_eq!(csv(text, &CsvOptions::default()), read, "{text}");
    }
}

#[test]
fn a_doubt_names_its_line_and_the_option_that_settles_it() {
    let header = |has| ("header=", with(|o| o.header = Some(has)));
    let decimal = |mark| ("decimal=", with(|o| o.decimal = Some(mark)));
    let comments = |comments| ("comment=", with(|o| o.comments = comments));
    let marked = || comments(Comments::Marked("#".into()));
    let skip = || ("skip=", with(|o| o.skip = 1));
    let as_text = |column| ("text=", with(|o| o.text = TextColumns::These(vec![column])));
    for (text, line, (option, options), read) in [
        ("cat,\ndog,1\nowl,2", 1, header(false), "'cat' ''|'dog' 1|'owl' 2"),
        ("cat,NA\ndog,1", 1, header(false), "'cat' 'NA'|'dog' 1"),
        ("cat\ndog", 1, header(false), "'cat'|'dog'"),
        ("a,b\nb,c", 1, header(false), "'a' 'b'|'b' 'c'"),
        ("n,1,2\n3,3,6", 1, header(true), "[n 1 2]|3 3 6"),
        ("Squares\n1,1\n2,4", 2, skip(), "1 1|2 4"),
        ("Squares,\n1,1\n2,4", 1, skip(), "1 1|2 4"),
        ("x\n0,5\n7,25", 2, decimal(','), "[x]|1/2|29/4"),
        ("n;x\n1;2.500", 2, decimal(','), "[n x]|1 2500"),
        ("n;x\n1;2,500", 2, decimal(','), "[n x]|1 5/2"),
        ("n;x\n1.5;2\n1;2,5", 3, decimal('.'), "[n x]|3/2 2|1 '2,5'"),
        ("at,n\n\"2,3\",0", 2, as_text(Column::Named("at".into())), "[at n]|'2,3' 0"),
        ("at,n\n\"2,3\",0", 2, as_text(Column::At(0)), "[at n]|'2,3' 0"),
        ("n,x\n1,2\n# \"a\n# b,\"c\n3,4", 4, ("close", marked().1), "[n x]|1 2|3 4"),
        ("n,x\n1,2\n# later\n3,4", 3, marked(), "[n x]|1 2|3 4"),
        ("# .,1\n..#,0", 1, comments(Comments::Nowhere), "'# .' 1|'..#' 0"),
        ("#seed\n1\n2", 1, marked(), "1|2"),
    ] {
        let error = csv(text, &CsvOptions::default());
        assert!(
            error.starts_with(&format!("{line}:")) && error.contains(option),
            "{text}: {error}"
        );
        assert_eq!(csv(text, &options), read, "{text}");
    }
}

#[test]
fn a_broken_file_is_an_error_at_the_break() {
    for (text, error) in [
        ("n,s\n1,\"a\n2,b\n", "2:3: this quote is not closed"),
        ("n,s\n\"1\",\"a\n2,\"b\"\n", "2:5: this quote is not closed"),
        ("n,s\n1,\"a\"\"", "2:3: this quote is not closed"),
        ("n,s\n1,a\nb\n", "3:1: this row has 1 cell, but the first has 2"),
        ("n,s\n1,a,b\n", "2:1: this row has 3 cells"),
        ("n,n\n1,2\n", "1:1: two columns are named `n`"),
        ("n\n1e999999999\n", "2:1: "),
    ] {
        let found = csv(text, &CsvOptions::default());
        assert!(found.starts_with(error), "{text}: {found}");
    }
}

#[test]
fn random_rows_all_come_back_or_the_file_is_refused() {
    let cells = ["#.#", "# .", "hen", "1e+00", "007", "12", "-3", "", "a,b", "\"", "x\ny", "é"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..2000 {
        let mut row = || [random.choice(cells).unwrap(), random.choice(cells).unwrap()];
        let rows = [row(), row(), row()];
        let delimiter = random.choice(*b",;\t").unwrap();
        let mut writer = ::csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let options = with(|o| (o.header, o.text) = (Some(false), TextColumns::All));
        let Ok(table) = read_csv(&Sources::default().add("data", &text), &options) else {
            continue;
        };
        let read = table.rows.iter().flatten().filter_map(|cell| match cell {
            Cell::Text(text) => Some(text.as_str()).filter(|text| !text.is_empty()),
            Cell::Number(_) => panic!("{text}"),
        });
        assert!(read.eq(rows.into_iter().flatten().filter(|cell| !cell.is_empty())), "{text}");
        accepted += 1;
    }
    assert!(accepted > 1600, "{accepted}");
}

#[test]
fn only_a_name_makes_a_b_file() {
    let count = |path| read_lines(&Sources::default().add(path, "2 2\n#.\n\n##\n\n")).len();
    assert_eq!(["maze.txt", "b1.txt", "b000045.txt/a"].map(count), [4; 3]);
    assert_eq!(["b000045.txt", "content/B123456.TXT"].map(count), [1; 2]);
}

fn json(text: &str) -> String {
    fn show(json: &Json) -> String {
        match json {
            Json::Number(number) => exact(number),
            Json::List(items) => {
                format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(" "))
            }
            Json::Object(entries) => {
                entries.iter().map(|(key, json)| format!("<{key} {}>", show(json))).collect()
            }
            other => format!("{other:?}"),
        }
    }
    outcome(text, |file| read_json(file).map(|json| show(&json)))
}

#[test]
fn json_keeps_its_order_and_every_digit() {
    assert_eq!(
        json(
            r#" {"z": [0.1, -2E+2, 18446744073709551617], "\u00e9": {"a": null}, "a": [true, "\n"]} "#
        ),
        r#"<z [1/10 -200 18446744073709551617]><é <a Null>><a [Bool(true) Text("\n")]>"#
    );
    assert_eq!(json("1e400").len(), 401);
}

#[test]
fn bad_json_is_an_error_at_its_place() {
    for (text, error) in [
        ("[1,\n 2,]", "2:4: this is not JSON"),
        ("", "1:1: this is not JSON"),
        ("{\"a\": 1,\n \"\\u0061\": 2}", "2:2: this object has the key `a` twice"),
        ("[\n\"\\ud800\"]", "2:1: a string in this JSON is not Unicode"),
        ("[1e99999999999]", "1:2: this number is too large"),
        (&("[".repeat(5000) + &"]".repeat(5000)), "1:202: this JSON is nested too deeply"),
    ] {
        assert!(json(text).starts_with(error), "{}", json(text));
    }
}
