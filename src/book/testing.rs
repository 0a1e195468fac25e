//! A page for tests to run code on.

use std::sync::Arc;

use crate::base::context::Context;
use crate::base::meter;
use crate::base::source::{Excerpt, Folder, Sources};
use crate::lang::machine::{Page, Session};

/// Runs `test` on a page of an empty book, in a thread with the stack that a page needs.
pub fn with_page<T: Send>(
    context: Context,
    test: impl FnOnce(Page, Arc<Sources>) -> T + Send,
) -> T {
    let (book, sources) = (tempfile::tempdir().unwrap(), Arc::<Sources>::default());
    let folder = Arc::new(Folder::open(book.path(), 1, sources.clone()).unwrap());
    let thread = std::thread::Builder::new().stack_size(meter::stack_size(&context.limits));
    let session = Session {
        context,
        notation: Default::default(),
        folder,
        shared: Arc::default(),
        library: &super::LIBRARY,
    };
    let run = || test(Page::new(&session, "a.md"), sources);
    std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join()).unwrap()
}

pub fn excerpt(sources: &Sources, code: &str) -> Excerpt {
    Excerpt::new(sources.add("a.md", code).id, 0, code)
}

/// What `read` makes of the value that a block ends in.
#[cfg(test)]
pub fn outcome<T: Send>(
    code: &str,
    read: impl FnOnce(crate::lang::value::Value) -> crate::base::fault::Result<T> + Send,
) -> Result<T, Box<crate::base::diagnostic::Diagnostic>> {
    with_page(Context::default(), |page, sources| {
        let code = excerpt(&sources, code);
        page.show(&code, Ok)
            .and_then(read)
            .map_err(|fault| fault.into_diagnostic(code.whole()).into())
    })
}
