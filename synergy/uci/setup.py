"""The GUI's option dialog over the council."""

from collections.abc import Callable

from synergy import options
from synergy.config.loader import given_option
from synergy.config.records import Config
from synergy.council import Council
from synergy.errors import OptionError
from synergy.uci.launch import Launch
from synergy.uci.report import declaration


class Setup:
    """`fault` says what is wrong with the configuration."""

    def __init__(self, launch: Launch, config: Config, fault: str | None, say: Callable[[str], None]) -> None:
        self._launch, self._say = launch, say
        # GUIs send `Strategy` before the `Config File` that has that rule.
        self._unknown_strategy: str | None = None
        self._announce(config, fault)
        self.council = Council(config, say)

    def _announce(self, config: Config, fault: str | None) -> None:
        self.fault = fault
        for note in (*config.notes, *filter(None, [fault])):
            self._say(note)

    def declarations(self) -> list[str]:
        # At least eight switches, so that a `Config File` chosen later finds them in the GUI's dialog.
        config = self.council.config
        switches = options.USE_SEAT[: max(8, len(config.seats))]
        return [declaration(option, config.settings(), config.rule_names) for option in (*options.GENERAL, *switches)]

    def set_option(self, name: str, text: str) -> None:
        if options.find_option(name) is options.STRATEGY:
            self._unknown_strategy = text
        try:
            option, value = given_option(name, text, in_gui=True, rules=self.council.config.rule_names)
        except options.OutOfRange as error:
            option, value = error.option, error.nearest
            self._say(f"{error} {value} is used")
        except OptionError as error:
            self._say(f"{error} Nothing is changed")
            return
        if option is options.STRATEGY:
            self._unknown_strategy = None
        if option is options.CLEAR_HASH:
            self.council.clear_hash()
            return
        # Choosing a faulty file again reads it again: the user may have mended it.
        if option is options.CONFIG_FILE and (value != self.council.settings[option] or (value and self.fault)):
            config, fault = self._launch.load(str(value))
            self._announce(config, fault)
            self.council.load(config)
            self._choose_new_rule()
        self.council.set_options({option: value})

    def _choose_new_rule(self) -> None:
        for name in self.council.config.rule_names:
            if options.name_key(name) == options.name_key(self._unknown_strategy or ""):
                self.set_option(options.STRATEGY.name, name)
                self._say(f"this configuration has the rule {name}, so Strategy is now {name}")
