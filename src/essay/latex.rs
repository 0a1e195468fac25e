//! LaTeX outside formulas: theorems and their kin, and definitions of macros.

use super::StatementKind;
use super::divs::statement_kind;
use super::tex::command_name;

pub struct Environment<'a> {
    pub name: &'a str,
    pub kind: StatementKind,
    pub begins: bool,
    /// Of the command with its name.
    pub length: usize,
}

/// The `\begin` or `\end` of a statement, at the start of `text`.
pub fn environment(text: &str) -> Option<Environment<'_>> {
    let command = text.strip_prefix('\\')?;
    let rest = command.strip_prefix("begin{").or_else(|| command.strip_prefix("end{"))?;
    let name = &rest[..rest.bytes().take(16).position(|byte| byte == b'}')?];
    let kind = statement_kind(name.trim_end_matches('*'))?;
    let length = text.len() - rest.len() + name.len() + 1;
    Some(Environment { name, kind, begins: command.starts_with('b'), length })
}

/// Whether `text` starts with the definition of a macro.
pub fn is_definition(text: &str) -> bool {
    const COMMANDS: [&str; 6] =
        ["newcommand", "renewcommand", "providecommand", "DeclareMathOperator", "def", "gdef"];
    text.starts_with('\\') && {
        let name = command_name(text);
        COMMANDS.contains(&name) && text[1 + name.len()..].starts_with(['{', '\\', '*'])
    }
}

/// How many more braces `text` opens than it closes.
pub fn open_groups(text: &str) -> isize {
    let count = |sign: &str| text.matches(sign).count() as isize;
    (count("{") - count("\\{")) - (count("}") - count("\\}"))
}

/// What to write for a command that LaTeX knows in prose, and Markdown does not.
pub fn in_markdown(command: &str) -> Option<&'static str> {
    Some(match command {
        "emph" | "textit" => "write `*text*`",
        "textbf" => "write `**text**`",
        "texttt" => "put the text between backticks",
        "section" | "subsection" | "subsubsection" | "paragraph" => "start a heading with `##`",
        "footnote" => "write `^[text]`",
        "cite" | "citep" | "citet" => "write `[@key]`",
        "cref" | "Cref" | "autoref" => "write `@label`",
        "href" | "url" => "write `[text](address)`",
        "includegraphics" => "write `![caption](file)`",
        "label" => "put it in a displayed formula, or just after the `\\begin` of a theorem",
        "begin" => "quod reads theorems, proofs and their kin, and environments of maths",
        _ => return None,
    })
}
