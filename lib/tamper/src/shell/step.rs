//! One line of shell, with what stands around it.

#[derive(Default)]
pub struct Step {
    /// The target, script or job that it belongs to.
    pub owner: String,
    pub line: u32,
    pub text: String,
    /// Why its failure would not stop the run.
    pub lenient: Option<&'static str>,
    pub is_disabled: bool,
    pub has_pipefail: bool,
    /// Whether it stands for a prerequisite of a target, as a call of make.
    pub is_need: bool,
    /// The working folder that a workflow gives it.
    pub folder: Option<String>,
}

impl Step {
    pub fn need(&self) -> Option<&str> {
        self.text.strip_prefix("make ").filter(|_| self.is_need)
    }
}

/// Lines with their numbers, those that end in a backslash joined to the next.
pub fn logical_lines<'a>(lines: impl Iterator<Item = (u32, &'a str)>) -> Vec<(u32, String)> {
    let mut joined: Vec<(u32, String)> = Vec::new();
    for (number, line) in lines {
        match joined.last_mut().filter(|(_, last)| last.ends_with('\\')) {
            Some((_, last)) => last.replace_range(last.len() - 1.., &format!(" {}", line.trim_start())),
            None => joined.push((number, line.to_owned())),
        }
    }
    joined
}
