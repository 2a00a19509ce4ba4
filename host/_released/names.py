"""Where each released name has gone. A name is written "module:name", as `pkgutil.resolve_name` takes it."""

from collections.abc import Mapping

# Modules that have gone, and the modules in which their names now stand.
MODULES: Mapping[str, tuple[str, ...]] = {
    "host.demo": ("host.commands.demo",),
    "host.demo.game": ("host.commands.demo.game",),
    "host.demo.table": ("host.commands.demo.table",),
    "host.doctor": ("host.commands.doctor",),
    "host.judge": ("host.commands.judge",),
    "host.printing": ("host.commands.printing",),
    "host.printing.deck": ("host.commands.printing.deck",),
    "host.printing.guide": ("host.commands.printing.guide",),
    "host.printing.sheet": ("host.commands.printing.sheet",),
    "host.setup": ("host.commands.setup",),
    "host.service": ("host.commands.service", "host.drivers.watchdog"),
    "host.ears.hear": ("host.commands.hear",),
    "host.bug_report": ("host.drivers.bug_report",),
    "host.driver": ("host.drivers.driver",),
    "host.live": ("host.drivers.live",),
    "host.recorded": ("host.drivers.recorded",),
    "host.speaker": ("host.drivers.speaker",),
    "host.transcript": ("host.drivers.transcript",),
    "host.typed": ("host.drivers.typed",),
    "host.workers": ("host.drivers.workers",),
    "host.codec": ("host.storage.codec",),
    "host.files": ("host.storage.files",),
    "host.journal": ("host.storage.journal",),
    "host.lock": ("host.storage.lock",),
    "host.paths": ("host.storage.paths",),
    "host.records": ("host.storage.records",),
    "host.saved": ("host.storage.saved",),
    "host.settings": ("host.storage.settings",),
}

# Functions and classes with a new name, a home of their own, or an adapter for their old signature.
NAMES: Mapping[str, str] = {
    "host.demo.table:Record": "host.commands.demo.table:EventLine",
    "host.demo.table:Table": "host.commands.demo.table:Room",
    "host.driver:Listener": "host.drivers.driver:SteeredEars",
    "host.ears.sense:Reading": "host.ears.sense:Interpretation",
    "host.ears.wake:Call": "host.ears.wake:WakeCall",
    "host.messages:Question": "host.messages:RefereeQuestion",
    "host.printing.deck:Card": "host.commands.printing.deck:PrintedCard",
    "host.referee.candidates:Pile": "host.referee.candidates:PilePrior",
    "host.referee.candidates:Vocabulary": "host.referee.candidates:AnswerVocabulary",
    "host.referee.takes:Listener": "host.referee.takes:TakeMaker",
    "host.workers:Listening": "host.drivers.workers:EarsThread",
    "host.workers:Rendering": "host.drivers.workers:VoiceThread",
}

# Methods and fields that a class has lost: their new name, or an adapter that takes the object and the old name.
ATTRIBUTES: Mapping[str, str] = {
    "host.ears.sense:Sense.reading": "interpret",
}
