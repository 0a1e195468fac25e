use crate::support::Book;

#[test]
fn each_option_of_read_csv_reaches_the_reader() {
    let book = Book::of(
        r##"```quod
def read(**options):
    return [list(row) for row in read_csv("t.csv", skip=1, delimiter=";", **options)]
assert read(comment="%", decimal=",", text="id") == [["1", 1500]]
assert read(comment="%", decimal=".", text=[0]) == [["1", 1.5]]
assert read(comment="%", header=False, text=True) == [["id", "x"], ["1", "1.500"]]
assert read(comment=False, decimal=".", text=False) == [["%", 0], [1, 1.5]]
assert list(read_json("t.json").items()) == [("b", 1 / 10), ("a", [None, True, "x"])]
```"##,
    );
    book.write("content/t.csv", "a;b;c\nid;x\n%;0\n1;1.500\n");
    book.write("content/t.json", r#"{"b": 0.1, "a": [null, true, "x"]}"#).expect(0, &["check"]);
}

#[test]
fn a_doubt_is_reported_in_the_data_file() {
    let book = Book::of("[1]{= len(read_csv('t.csv'))}");
    let error = &book.write("content/t.csv", "n;x\r\n1;2.500\r\n").report(&[])["diagnostics"][0];
    assert!(error["file"] == "content/t.csv" && error["line"] == 2, "{error}");
}
