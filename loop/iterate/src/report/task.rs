//! What the agent is told of its task in a plan, and of what a human has said.

use common::text;

use crate::state::State;
use crate::state::talk::Exchange;

const LONGEST_TASK: usize = 8000;
const LONGEST_WORDS: usize = 4000;
const EXCHANGES_TOLD: usize = 5;

pub fn of_plan(state: &State) -> Option<String> {
    let (night, plan) = (state.night.as_ref()?, state.settings.night.plan.as_ref()?.display());
    let (listing, (index, task)) = (night.listing.as_ref()?, night.listed_task()?);
    let mut parts = vec![format!("## Your task ({plan}:{})\n\n{}", task.line, text::cut(&task.title, LONGEST_WORDS))];
    parts.extend((!task.text.is_empty()).then(|| text::cut(&task.text, LONGEST_TASK).into_owned()));
    if listing.unproved.contains(&index) {
        parts.push(
            "It was marked done during another task, which proves nothing. Do it, or add a test that shows it is done."
                .into(),
        );
    }
    if let Some(earlier) = night.earlier_attempt() {
        let (why, kept) =
            (earlier.obstacle.as_deref().unwrap_or_default(), earlier.kept_as.as_deref().unwrap_or_default());
        parts.push(format!(
            "An earlier attempt was set aside ({}). Its files are in the commit {kept}.",
            text::cut(why, 500)
        ));
    }
    if let [.., last, _] = &night.attempts[..] {
        let is_news = state.turns_taken() < state.phase_began && !last.is_accepted && !last.is_reopened;
        parts.extend(
            is_news.then(|| "The task before this one is set aside, and its changes are undone. Leave it.".into()),
        );
    }
    parts.push(format!("Do this task and no other. When it is finished, mark it done in {plan}."));
    Some(parts.join("\n\n"))
}

pub fn talk(state: &State) -> Option<String> {
    let title = state.night.as_ref().and_then(|night| night.task()).map(|task| &task.title);
    // A question that has no answer matters to its own task alone.
    let matters = |exchange: &&Exchange| exchange.answer.is_some() || exchange.task.as_ref() == title;
    let mut exchanges: Vec<&Exchange> = state.talk.exchanges.iter().filter(matters).collect();
    exchanges.sort_by_key(|exchange| exchange.task.is_some() && exchange.task.as_ref() == title);
    let said = |lead: &str, words: &str| format!("{lead}: {}", text::cut(words, LONGEST_WORDS));
    let told = |exchange: &&Exchange| match (&exchange.question, &exchange.answer) {
        (Some(question), Some(answer)) => format!("{}\n{}", said("You asked", question), said("The answer", answer)),
        (Some(question), None) => said("You stopped earlier, and were told to go on. Your reason", question),
        (None, answer) => said("The human says", answer.as_deref().unwrap_or_default()),
    };
    let words = state.talk.words.iter().filter(|(turn, _)| *turn > state.turns_taken());
    let lines = exchanges[exchanges.len().saturating_sub(EXCHANGES_TOLD)..].iter().map(told);
    let lines: Vec<String> = lines.chain(words.map(|(_, words)| said("The human says", words))).collect();
    (!lines.is_empty()).then(|| format!("## From the human\n\n{}", lines.join("\n\n")))
}
