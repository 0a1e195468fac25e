//! Writes theorems as a certificate.

use rustc_hash::FxHashMap;

use crate::kernel::deduction::{Entry, HEADER, Stored, Theorem};
use crate::logic::term::{Atom, Term};

#[derive(Default)]
struct Writer {
    entries: Vec<Entry>,
    places: FxHashMap<Term, usize>,
}

impl Writer {
    fn term(&mut self, term: &Term) -> usize {
        if let Some(&place) = self.places.get(term) {
            return place;
        }
        let entry = match term.as_atom() {
            Some(atom) => self.atom(atom),
            None => {
                Entry::Polynomial(Vec::from_iter(term.parts().iter().map(|(monomial, factor)| {
                    let factors = monomial
                        .iter()
                        .map(|(atom, exponent)| (self.term(&atom.term()), *exponent as u16))
                        .collect();
                    (
                        factor.numerator().to_le_bytes().into(),
                        factor.denominator().to_le_bytes().into(),
                        factors,
                    )
                })))
            }
        };
        self.entries.push(entry);
        self.places.insert(term.clone(), self.entries.len() - 1);
        self.entries.len() - 1
    }

    fn atom(&mut self, atom: &Atom) -> Entry {
        let mut parts = atom.parts().to_vec();
        if atom.binder().is_some() {
            let (variable, body) = atom.opened(0);
            parts = [Term::from(&variable)]
                .into_iter()
                .chain(atom.count().cloned())
                .chain([body])
                .collect();
        }
        Entry::Atom(atom.kind().clone(), parts.iter().map(|part| self.term(part)).collect())
    }
}

pub fn certificate(wording: &str, theorems: &[Theorem]) -> Vec<u8> {
    let mut writer = Writer::default();
    let theorems = Vec::from_iter(theorems.iter().map(|Theorem { claim, steps }| {
        let claim = writer.term(claim);
        (
            claim,
            Vec::from_iter(steps.iter().map(|step| {
                (step.rule.clone(), step.terms.iter().map(|term| writer.term(term)).collect())
            })),
        )
    }));
    let stored = Stored { wording: wording.into(), terms: writer.entries, theorems };
    let mut bytes =
        postcard::to_extend(&stored, HEADER.to_vec()).expect("a certificate is plain data");
    bytes.extend(*blake3::hash(&bytes).as_bytes());
    bytes
}
