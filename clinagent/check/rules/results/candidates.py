"""The topics that a statement could be about, and the one that it fits best."""

from collections.abc import Iterator

from clinagent.check.rules.results.binding import Attribution, read
from clinagent.check.rules.results.index import Fit, ResultsIndex
from clinagent.check.rules.results.matching import Match, match_topic
from clinagent.check.rules.results.statements import Statement
from clinagent.check.rules.results.topics import Topic

# A topic's score as a share of the best one's: a fair reading, and one that cannot be ruled out.
FAIR = 0.8
POSSIBLE = 0.72
REMOTE = 0.45
_MOST_TRIED = 40


class Candidates:
    def __init__(self, statement: Statement, index: ResultsIndex) -> None:
        self.statement, self.index = statement, index
        self._attributions: dict[tuple[str, ...], Attribution] = {}
        ranked = index.rank(statement.subject)[: _MOST_TRIED * 3]
        fits = [fit for fit in ranked if self._has_arms(fit.topic)]
        if not fits or (
            not fits[0].is_named and not index.known(statement.subject.terms) - index.conditions
        ):
            hinted = [fit.topic for fit in fits if fit.score >= POSSIBLE * fits[0].score]
            outcomes = [topic for topic in hinted if topic.table == "outcome"]
            # "Lost 3 kg" names its outcome by the unit alone.
            units = {figure.unit for figure in statement.figures} - {"", "%", "points", "people"}
            measured = [t for t in index.topics if t.table == "outcome" and t.unit in units]
            topics = dict.fromkeys([*measured, *index.primaries, *outcomes])
            fits = [Fit(topic, 1, is_named=False) for topic in topics]
        rivals = [fit.topic for fit in fits[:5] if fit.score >= FAIR * fits[0].score]
        self._displaced = [
            fit.topic
            for fit in fits[:_MOST_TRIED]
            if any(index.is_displaced(fit.topic, rival, statement.subject) for rival in rivals)
        ]
        self.fits = fits = [fit for fit in fits[:_MOST_TRIED] if fit.topic not in self._displaced]
        best = fits[0].score if fits else 0
        self.fair = [self.match(fit.topic) for fit in self.fits if fit.score >= FAIR * best]
        self.chosen = max(self.fair, key=_agreement, default=None)
        # Arms that are posted in separate tables cannot all be checked against one.
        self.is_split = any(
            len(self.attribution(fit.topic).mentions) > len(fit.topic.groups) > 1
            for fit in ranked
            if fit.score >= FAIR * best and fit.topic.table == "outcome"
        )
        self.is_named = not self.is_split and any(
            fit.is_named for fit in self.fits[: len(self.fair)]
        )

    def possible(self) -> Iterator[Topic]:
        """The topics that fit less well, but that nothing in the words rules out."""
        best, index = self.fits[0], self.index
        # A word of the disease's name may be no more than that.
        if index.known(self.statement.subject.terms) <= index.conditions | index.arm_words:
            yield from self._displaced
        for fit in self.fits[len(self.fair) :]:
            is_outdone = self.index.is_outdone(fit.topic, best.topic, self.statement.subject)
            is_hinted = self.index.speaks_for(fit.topic, best.topic, self.statement.subject)
            if is_hinted or fit.score >= best.score * (POSSIBLE if is_outdone else REMOTE):
                yield fit.topic

    def attribution(self, topic: Topic) -> Attribution:
        if topic.groups not in self._attributions:
            self._attributions[topic.groups] = read(self.statement, self.index.names(topic))
        return self._attributions[topic.groups]

    def match(self, topic: Topic) -> Match:
        return match_topic(self.statement, topic, self.attribution(topic))

    def _has_arms(self, topic: Topic) -> bool:
        mentions = self.attribution(topic).mentions
        return all(mention.groups for mention in mentions)


def _agreement(each: Match) -> tuple[int, int]:
    # Nearly every interval is a 95% one, so a level says nothing about which topic is meant.
    return sum(figure.role != "level" for figure in each.held), len(each.comparable)
