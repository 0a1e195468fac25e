//! The marks that a language writes among digits.

/// Languages with a decimal comma, by how they part thousands.
const WITH_STOPS: &str = "az bs ca da de el es eu fo gl hr id is it lb mk nl pt ro sl sr tr vi";
const WITH_SPACES: &str =
    "af be bg br cs eo et fi fr hu hy ka kk ky lt lv nb nn no pl ru sk sq sv tg tk uk uz";
/// Where Spanish has a decimal point.
const SPANISH_WITH_POINT: &str = "419 do gt hn mx ni pa pe pr sv us";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notation {
    pub point: char,
    /// Parts thousands, as a space does in every language.
    pub group: char,
}

impl Default for Notation {
    fn default() -> Self {
        Self::ENGLISH
    }
}

impl Notation {
    pub const ENGLISH: Self = Self { point: '.', group: ',' };
    const GERMAN: Self = Self { point: ',', group: '.' };
    const FRENCH: Self = Self { point: ',', group: '\u{202f}' };
    const SWISS: Self = Self { point: '.', group: '’' };

    /// From a language tag, such as `de` or `es-MX`.
    pub fn of(tag: &str) -> Self {
        let tag = tag.trim().to_ascii_lowercase();
        let parts: Vec<_> = tag.split(['-', '_']).collect();
        let speaks = |list: &str| list.split(' ').any(|language| language == parts[0]);
        let is_in = |list: &str| list.split(' ').any(|region| parts[1..].contains(&region));
        match () {
            _ if speaks("de it") && is_in("ch li") => Self::SWISS,
            _ if speaks("es") && is_in(SPANISH_WITH_POINT) => Self::ENGLISH,
            _ if speaks(WITH_STOPS) => Self::GERMAN,
            _ if speaks(WITH_SPACES) => Self::FRENCH,
            _ => Self::ENGLISH,
        }
    }

    pub fn has_decimal_comma(self) -> bool {
        self.point == ','
    }

    /// The notations that an author may have had in mind instead of this one.
    pub fn rivals(self) -> impl Iterator<Item = Self> {
        [Self::ENGLISH, Self::GERMAN].into_iter().filter(move |rival| *rival != self)
    }

    /// Rewrites a number that Python has formatted.
    pub fn write(self, english: &str) -> String {
        let is_digit = |at: usize| english.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let translate = |(at, sign): (usize, char)| match sign {
            _ if at == 0 || !is_digit(at - 1) || !is_digit(at + 1) => sign,
            '.' => self.point,
            ',' => self.group,
            _ => sign,
        };
        english.char_indices().map(translate).collect()
    }
}
