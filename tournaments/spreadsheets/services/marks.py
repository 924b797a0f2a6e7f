"""What a results file says beside its scores: who withdrew, and which sittings were finals."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.utils import timezone

from tournaments.events.models.sitting import Place
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import Known
from tournaments.spreadsheets.formats import Person, Problem, Results
from tournaments.spreadsheets.formats.problems import refusal
from tournaments.spreadsheets.services.night import NightPlanner
from tournaments.spreadsheets.services.storing import batches, entry_id
from tournaments.spreadsheets.services.summary import Summary


@dataclass
class MarksPlanner:
    """Plans the withdrawals and finals that a file adds.

    An empty cell undoes neither, so importing a sheet without these columns loses nothing.
    """

    tournament: Tournament
    results: Results
    who: Mapping[Person, Known]
    night: NightPlanner
    reason: str
    summary: Summary
    leavers: list[Known] = field(default_factory=list)
    finals: dict[int, str] = field(default_factory=dict)

    def plan(self) -> None:
        if self.results.withdrawn:
            self._plan_withdrawals()
        if self.results.finals:
            self._plan_finals()
        self.summary.withdrawals_added, self.summary.finals_added = len(self.leavers), len(self.finals)

    def save(self, tournament: Tournament) -> None:
        for batch in batches([entry_id(known) for known in self.leavers]):
            tournament.entries.filter(pk__in=batch).update(withdrawn_at=timezone.now(), checked_in=False)
        for number, decides in self.finals.items():
            tournament.sittings.filter(number=number).update(decides=decides)

    def _plan_withdrawals(self) -> None:
        """Plan the withdrawals. Withdrawing someone who has been seated needs a reason.

        Otherwise, importing an old download would withdraw someone who has since come back.
        """
        places = Place.objects.filter(sitting__tournament=self.tournament)
        seated = set(places.values_list("entry", flat=True).order_by().distinct())
        rows = {self.who[person]: row for person, row in self.results.withdrawn.items() if person in self.who}
        for known, row in rows.items():
            if known.entry and known.entry.withdrawn_at:
                continue
            if known.entry and known.entry.pk in seated and not self.reason:
                cause = (
                    f"{known.player.name} has not withdrawn here, and stays. A `reason` would withdraw them."
                )
                self.summary.warnings.append(Problem("entry_kept", cause, row))
                continue
            self.leavers.append(known)
            if known.entry:
                cause = f"{known.player.name} is entered here, and this file withdraws them."
                self.summary.warnings.append(Problem("entry_withdrawn", cause, row))

    def _plan_finals(self) -> None:
        stored = dict(self.tournament.sittings.values_list("number", "decides"))
        scored = {table.sitting for table in self.night.named_tables if table.number == 1 and table.stored}
        for number, (row, decides) in self.results.finals.items():
            if stored.get(number) == decides:
                continue
            if (number in scored or stored.get(number)) and not self.reason:
                cause = (
                    f"Sitting {number} is in already, and is no final for the {decides}. "
                    "To make it one, import with a `reason`."
                )
                raise refusal("final_differs", cause, row, self.results.headings["decides"])
            self.finals[number] = decides
