"""Trying a statement against each topic that it could be about."""

from collections.abc import Iterator

from clinagent.check.rules.results.binding import Reading, read
from clinagent.check.rules.results.facts import Topic
from clinagent.check.rules.results.ledger import Fit, Ledger
from clinagent.check.rules.results.statements import Statement
from clinagent.check.rules.results.trying import Attempt, attempt

# A topic's score as a share of the best one's: a fair reading, and one that cannot be ruled out.
FAIR = 0.8
POSSIBLE = 0.72
REMOTE = 0.45
_MOST_TRIED = 40


class Hearing:
    """One statement, tried against each topic that it could be about."""

    def __init__(self, statement: Statement, ledger: Ledger) -> None:
        self.statement, self.ledger = statement, ledger
        self._readings: dict[tuple[str, ...], Reading] = {}
        ranked = ledger.rank(statement.subject)[: _MOST_TRIED * 3]
        fits = [fit for fit in ranked if self._has_arms(fit.topic)]
        if not fits or (
            not fits[0].is_named and not ledger.known(statement.subject.terms) - ledger.conditions
        ):
            hinted = [fit.topic for fit in fits if fit.score >= POSSIBLE * fits[0].score]
            outcomes = [topic for topic in hinted if topic.table == "outcome"]
            # "Lost 3 kg" names its outcome by the unit alone.
            units = {figure.unit for figure in statement.figures} - {"", "%", "points", "people"}
            measured = [t for t in ledger.topics if t.table == "outcome" and t.unit in units]
            topics = dict.fromkeys([*measured, *ledger.primaries, *outcomes])
            fits = [Fit(topic, 1, is_named=False) for topic in topics]
        rivals = [fit.topic for fit in fits[:5] if fit.score >= FAIR * fits[0].score]
        self._displaced = [
            fit.topic
            for fit in fits[:_MOST_TRIED]
            if any(ledger.is_displaced(fit.topic, rival, statement.subject) for rival in rivals)
        ]
        self.fits = fits = [fit for fit in fits[:_MOST_TRIED] if fit.topic not in self._displaced]
        best = fits[0].score if fits else 0
        self.fair = [self.attempt(fit.topic) for fit in self.fits if fit.score >= FAIR * best]
        self.chosen = max(self.fair, key=_agreement, default=None)
        if self.chosen and not self.chosen.held:
            self.chosen = self._borne_out() or self.chosen
        # Arms that are posted in separate tables cannot all be checked against one.
        self.is_split = any(
            len(self.reading(fit.topic).mentions) > len(fit.topic.groups) > 1
            for fit in ranked
            if fit.score >= FAIR * best and fit.topic.table == "outcome"
        )
        self.is_named = not self.is_split and any(
            fit.is_named for fit in self.fits[: len(self.fair)]
        )

    def possible(self) -> Iterator[Topic]:
        """The topics that fit less well, but that nothing in the words rules out."""
        best, ledger = self.fits[0], self.ledger
        # A word of the disease's name may be no more than that.
        if ledger.known(self.statement.subject.terms) <= ledger.conditions | ledger.arm_words:
            yield from self._displaced
        for fit in self.fits[len(self.fair) :]:
            is_outdone = self.ledger.is_outdone(fit.topic, best.topic, self.statement.subject)
            is_hinted = self.ledger.speaks_for(fit.topic, best.topic, self.statement.subject)
            if is_hinted or fit.score >= best.score * (POSSIBLE if is_outdone else REMOTE):
                yield fit.topic

    def _borne_out(self) -> Attempt | None:
        """A close runner-up that the words also point to, and that has every one of the figures."""
        figures, subject, best = self.statement.figures, self.statement.subject, self.fits[0]
        for fit in self.fits[len(self.fair) :] if len(figures) > 1 else ():
            is_close = fit.score >= POSSIBLE * best.score
            if is_close and self.ledger.speaks_for(fit.topic, best.topic, subject):
                tried = self.attempt(fit.topic)
                if len(tried.held) == len(figures):
                    return tried
        return None

    def reading(self, topic: Topic) -> Reading:
        if topic.groups not in self._readings:
            self._readings[topic.groups] = read(self.statement, self.ledger.cast(topic))
        return self._readings[topic.groups]

    def attempt(self, topic: Topic) -> Attempt:
        return attempt(self.statement, topic, self.reading(topic))

    def _has_arms(self, topic: Topic) -> bool:
        mentions = self.reading(topic).mentions
        return all(mention.groups for mention in mentions)


def _agreement(each: Attempt) -> tuple[int, int]:
    # Nearly every interval is a 95% one, so a level says nothing about which topic is meant.
    return sum(figure.role != "level" for figure in each.held), len(each.comparable)
