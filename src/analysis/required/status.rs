//! How far one question of `required` has been settled.

use crate::analysis::Answer;
use crate::analysis::withholding::Question;
use crate::model::Graph;
use crate::play::State;

/// For an item, `question` is the lowest cap that has not been refuted.
#[derive(Clone, Copy, Debug)]
pub struct QuestionStatus {
    pub question: Question,
    /// `No` only for a location, since an item goes on to the next cap.
    pub wins: Answer,
    /// For an item, the fewest copies that are known to win.
    pub enough: u32,
    /// The lowest cap that a search has left open, or 0 for such a location.
    open_from: u32,
    /// Whether a search has refuted a cap, so that the upper bound is no guide to the count.
    is_above_bound: bool,
}

impl QuestionStatus {
    pub fn new(question: Question) -> Self {
        Self { question, wins: Answer::Unknown, enough: u32::MAX, open_from: u32::MAX, is_above_bound: false }
    }

    /// Takes in that `question` cannot be won, and that neither can any lower cap.
    pub fn refute(&mut self, question: Question) {
        match (&mut self.question, question) {
            (Question::AtMost(_, least), Question::AtMost(_, cap)) => {
                *least = (cap + 1).max(*least);
                self.wins = if self.enough <= *least { Answer::Yes } else { Answer::Unknown };
            }
            _ => self.wins = Answer::No,
        }
    }

    /// Takes in that `question` can be won.
    pub fn confirm(&mut self, question: Question) {
        self.enough = self.enough.min(question.cap());
        if self.enough <= self.question.cap() {
            self.wins = Answer::Yes;
        }
    }

    /// Takes in the outcome of a search for [`QuestionStatus::next`].
    pub fn record(&mut self, question: Question, wins: Option<bool>) {
        match wins {
            Some(true) => self.confirm(question),
            Some(false) => {
                self.refute(question);
                self.is_above_bound = true;
            }
            None => self.open_from = self.open_from.min(question.cap()),
        }
    }

    /// What a play that wins in `end` shows, unless as much is known already.
    pub fn shown_by(&self, graph: &Graph, end: &State) -> Option<Question> {
        let held = |item| graph.start.held.iter().filter(|held| held.0 == item).map(|held| held.1).sum::<u32>();
        let shown = match self.question {
            Question::AtMost(item, _) => Question::AtMost(item, end.counts[item] - held(item)),
            Question::Empty(location) if end.flag(graph.locations[location].flag) => return None,
            empty @ Question::Empty(_) => empty,
        };
        (shown.cap() < self.enough).then_some(shown)
    }

    /// For when a sharper upper bound has been flooded, whose count is again the likeliest.
    pub fn trust_bound(&mut self) {
        self.is_above_bound = false;
    }

    /// Forgets the searches that settled nothing.
    pub fn reopen(&mut self) {
        self.open_from = u32::MAX;
    }

    /// What to search next. The upper bound's count is most often right, so that comes before any bisection.
    pub fn next(&self, is_monotone: impl FnOnce(Question) -> bool) -> Option<Question> {
        let (least, end) = (self.question.cap(), self.enough.min(self.open_from));
        (self.wins == Answer::Unknown && least < end).then(|| match self.question {
            Question::AtMost(item, _) if self.is_above_bound && is_monotone(self.question) => {
                Question::AtMost(item, least.midpoint(end - 1))
            }
            question => question,
        })
    }
}
