//! The headings above a line, and whether they make its task optional.

use markdown::{Document, Heading};

use crate::asides;

pub struct Outline<'a> {
    document: &'a Document<'a>,
    /// How many headings have been passed.
    passed: usize,
    /// The present section last, each with whether it calls itself optional.
    open: Vec<(&'a Heading, bool)>,
    /// In a plan for ralphex only the boxes under `### Task N:` are the agent's.
    has_task_sections: bool,
}

impl<'a> Outline<'a> {
    pub fn of(document: &'a Document<'a>) -> Outline<'a> {
        let names_checks = document.headings.iter().any(|heading| heading.text == "Validation Commands");
        let has_task_sections = names_checks && document.headings.iter().any(is_task_section);
        Outline { document, passed: 0, open: Vec::new(), has_task_sections }
    }

    /// Goes on to a line, and returns whether a heading starts there.
    pub fn enter(&mut self, line: usize) -> bool {
        let next = self.document.headings.get(self.passed);
        let Some(heading) = next.filter(|next| self.document.line(next.range.start) <= line) else { return false };
        self.open.retain(|(outer, _)| outer.level < heading.level);
        self.open.push((heading, asides::calls_optional(&heading.text)));
        self.passed += 1;
        true
    }

    pub fn is_optional(&self) -> bool {
        let is_outside = self.has_task_sections && !self.open.iter().any(|(heading, _)| is_task_section(heading));
        is_outside || self.open.iter().any(|&(_, is_optional)| is_optional)
    }

    /// Not the document's title.
    pub fn section(&self) -> Option<String> {
        self.open.last().filter(|(heading, _)| heading.level > 1).map(|(heading, _)| heading.shown())
    }
}

fn is_task_section(heading: &Heading) -> bool {
    let numbered = ["Task ", "Iteration "].iter().find_map(|word| heading.text.strip_prefix(word));
    heading.level == 3 && numbered.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
