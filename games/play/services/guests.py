"""Moving a guest's matches to their account when they sign in."""

from django.db import transaction
from django.db.models import Q

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.services.progress import load_game, load_seats, save_game
from games.play.signals import guest_handed_over


@transaction.atomic
def hand_over(guest: Player | None, *, to: Player) -> None:
    """Give a guest's seats, hosted matches and pads to the player `to`.

    The guest keeps a seat if both players sit in the same match, or if each has a match on the same sealed
    deal.
    """
    if guest is None or guest.kind != Player.Kind.GUEST or guest == to:
        return
    for shared in Match.objects.filter(pad__keepers=guest).select_related("pad"):
        shared.pad.keepers.remove(guest)
        shared.pad.keepers.add(to)
    theirs = Q(created_by=guest) | Q(pk__in=Seat.objects.filter(player=guest).values("match"))
    tried = Match.objects.filter(created_by=to, sealed_until__isnull=False).values("seed")
    theirs &= ~Q(sealed_until__isnull=False, seed__in=tried)
    for match in Match.objects.filter(theirs).select_for_update(no_key=True).order_by("pk"):
        if match.created_by_id == guest.pk:
            match.created_by = match.account = to
        seats = Seat.objects.filter(match=match)
        moved = not seats.filter(player=to).exists() and seats.filter(player=guest).update(player=to)
        if moved and match.awaiting_id == guest.pk:
            match.awaiting = to
        match.save(update_fields=["created_by", "account", "awaiting"])
        if moved and match.kind == Match.Kind.PLAYED and match.status == Match.Status.PLAYING:
            # This takes the match from any worker, which would otherwise pass the turn to the guest.
            save_game(match, load_game(match), load_seats(match))
    guest_handed_over.send(Player, guest=guest, to=to)
