"""One run of the check.

It first takes the test player's whole balance and holds it. Every trial ends by emptying the account again, so
whatever a broken rule gains or loses is swept away, and giving back what is held restores the balance exactly.
"""

from collections.abc import Callable, Sequence

from service.cli.wallet_check.account import Account, Broken, Message
from service.cli.wallet_check.rules import FUNDS, Rule, Trial

BASICS = "Signed debits and credits are answered in time and move their amounts"
RESTORE_TRIES = 3


class Check:
    def __init__(self, account: Account, say: Callable[[str], None]) -> None:
        self._account = account
        self._say = say
        self._held: list[Message] = []
        self._counted = False
        self._credits_work = False
        self._failed: set[Trial] = set()

    def run(self, rules: Sequence[Rule]) -> bool:
        """True if the wallet keeps every rule, and the balance is back."""
        sound = False
        try:
            self._try_basics()
            self._say(f"ok       {BASICS}")
            for rule in rules:
                self._try(rule)
            sound = not self._failed
        except Broken as error:
            self._report(BASICS, error)
            self._say("The rules that are left were not tried.")
        finally:
            restored = self._restore()
        return sound and restored

    def _try_basics(self) -> None:
        self._account.empty(self._held)
        self._counted = True
        try:
            self._fund()
        except Broken as error:
            who = f"the player {self._account.external_id!r} and the currency {self._account.currency}"
            raise Broken(f"{error} Does the wallet have this address, the same secret, {who}?") from None
        if (found := self._account.empty()) != FUNDS:
            raise Broken(f"After a credit of {FUNDS} to an empty account, debits could take {found}.")
        self._credits_work = True

    def _try(self, rule: Rule) -> None:
        if self._failed.intersection(rule.needs):
            self._failed.add(rule.trial)
            self._say(f"skipped  {rule.text}")
            return
        self._fund()
        fault = None
        try:
            rule.trial(self._account)
        except Broken as error:
            fault = error
        found = self._account.empty()
        if not fault and found != rule.balance_after:
            fault = Broken(f"The balance went from {FUNDS} to {found}. It should be {rule.balance_after}.")
        if fault:
            self._failed.add(rule.trial)
            self._report(rule.text, fault)
        else:
            self._say(f"ok       {rule.text}")

    def _fund(self) -> None:
        self._account.require_done(self._account.credit(FUNDS), "A credit")

    def _report(self, rule: str, fault: Broken) -> None:
        self._say(f"BROKEN   {rule}\n         {fault}")

    def _restore(self) -> bool:
        account, held = self._account, sum(debit["amount"] for debit in self._held)
        # By a credit once credits are known to work, as it may be the rollback that is broken.
        owed = [account.credit(held)] if self._credits_work and held else list(map(account.rollback, self._held))

        def give_back() -> None:
            while owed:
                account.require_done(owed[-1], f"A {owed[-1]['type']}")
                owed.pop()

        unswept = _persist(account.empty) if self._counted else None
        if fault := _persist(give_back) or unswept:
            self._say(
                f"The test player's balance may not be as it was. {fault} The check began by taking up to {held} "
                f"{account.currency}. To mend the balance, undo any transactions of the game "
                f"{' and the game '.join(account.game_ids)}."
            )
            return False
        self._say("The test player's balance is as it was.")
        return True


def _persist(step: Callable[[], object]) -> Broken | None:
    """What went wrong the last time, if every try failed."""
    fault = None
    for _ in range(RESTORE_TRIES):
        try:
            step()
        except Broken as error:
            fault = error
        else:
            return None
    return fault
