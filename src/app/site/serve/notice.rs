//! A build's messages, laid over each page.

#[derive(Clone)]
pub enum Notice {
    /// Why the build failed.
    Errors(String),
    Warnings(String),
}

impl Notice {
    pub fn to_html(&self) -> String {
        let (Self::Errors(text) | Self::Warnings(text)) = self;
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let (opener, closer) = match self {
            Self::Errors(_) => (
                "<dialog id=\"quod-errors\" class=\"quod-notice\" open role=\"alert\">\
                 <form method=\"dialog\"><button>Close</button></form>",
                "</dialog>",
            ),
            Self::Warnings(_) => (
                "<details id=\"quod-warnings\" class=\"quod-notice\" open><summary>Warnings</summary>",
                "</details>",
            ),
        };
        format!("<style>{}</style>{opener}<pre>{text}</pre>{closer}", include_str!("notice.css"))
    }
}
