//! The languages of code blocks.

use rebank_core::files;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    Python,
    JavaScript,
    Php,
    Json,
}

impl Language {
    pub const ALL: [Language; 4] = [Language::Python, Language::JavaScript, Language::Php, Language::Json];
    /// What a fence or a rule may call each.
    pub const TAGS: [(&str, Language); 12] = [
        ("python", Language::Python),
        ("py", Language::Python),
        ("python3", Language::Python),
        ("py3", Language::Python),
        ("pycon", Language::Python),
        ("javascript", Language::JavaScript),
        ("js", Language::JavaScript),
        ("mjs", Language::JavaScript),
        ("cjs", Language::JavaScript),
        ("node", Language::JavaScript),
        ("php", Language::Php),
        ("json", Language::Json),
    ];

    /// The language of a fence such as `py`, `Python title="a.py"` or `{.python}`.
    pub fn of_fence(info: &str) -> Option<Language> {
        let tag = info.trim_start_matches(['{', '.', ' ']).split([' ', '\t', ',', ':', '{', '}', '=']).next()?;
        Language::TAGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(tag)).map(|&(_, language)| language)
    }

    pub fn name(self) -> &'static str {
        self.compiler().map_or("JSON", |compiler| compiler.name)
    }

    pub(super) fn compiler(self) -> Option<&'static files::Language> {
        match self {
            Language::Python => Some(&rebank_py::LANGUAGE),
            Language::JavaScript => Some(&rebank_js::LANGUAGE),
            Language::Php => Some(&rebank_php::LANGUAGE),
            Language::Json => None,
        }
    }
}
