"""What a sentence says in words about a study's phase and design, whatever record it cites."""

from clinagent.check.rules.wording.design import DesignClaim, Trait, designs
from clinagent.check.rules.wording.phase import PhaseClaim, phases
from clinagent.check.rules.wording.stance import is_aside, is_denied

__all__ = ["DesignClaim", "PhaseClaim", "Trait", "designs", "is_aside", "is_denied", "phases"]
