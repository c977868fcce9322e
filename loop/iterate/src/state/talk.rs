//! What the agent and a human have said to each other across stops.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Talk {
    pub exchanges: Vec<Exchange>,
    /// Words for one turn, each with that turn.
    pub words: Vec<(u32, String)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exchange {
    /// In a night, the task that raised it.
    pub task: Option<String>,
    /// `None` for an answer that a human gave unasked.
    pub question: Option<String>,
    pub answer: Option<String>,
}

impl Talk {
    pub(super) fn ask(&mut self, task: Option<String>, question: String) {
        let asked = Exchange { task, question: Some(question), answer: None };
        self.exchanges.retain(|it| it.answer.is_some() || (&it.task, &it.question) != (&asked.task, &asked.question));
        self.exchanges.push(asked);
    }

    /// One answer serves all the questions that have none.
    pub(super) fn answer(&mut self, text: String) {
        if self.exchanges.iter().all(|exchange| exchange.answer.is_some()) {
            self.exchanges.push(Exchange::default());
        }
        self.exchanges.iter_mut().filter(|it| it.answer.is_none()).for_each(|it| it.answer = Some(text.clone()));
    }
}
