"""The pace of talk at a table, in seconds. These are manners and limits; what weighs evidence is in fitted.py."""

MARGIN = 0.25  # of sound kept on both sides of speech, and how long a word or the host's echo rings on
LATE_ECHO = 1.0  # how long after the host a wireless speaker and the room may still be sounding
TAPE = 16  # of sound held in memory
LOST_SOUND = 1.0  # missing between two blocks, after which nothing is joined across the gap

# The pause that ends a whole sentence, and one that seems to lack its end.
MAY_GO_ON, UNFINISHED = 0.6, 1.5
SECOND_THOUGHT = 1.25  # before a round is ended: "finished... no, wait"
ATTENTION = 6.0  # after the wake word alone
PROMPT_REPLY = 2.0  # after a question, most replies have begun by then
ONE_WORD = 1.4  # with its margins
SHORT_COMMAND = 2.5
LONGEST_REPLY, LONGEST_COMMAND = 3.5, 8.0

SCAN_EVERY, SCAN_RUNNING_TALK = 0.5, 1.0  # for the wake word
ONSET = 0.08  # a word is spotted a little after it starts
GREETING = 0.4  # room for one before the wake word

# The answer.
BEFORE_THREE = 0.15  # what begins this long before "three" is not an answer
LONGEST_THREE = 0.9
ON_THE_COUNT = 0.45  # after the host's "three", the players' own has ended by then
WAIT_AFTER_COUNTING = 1.2
LONGEST_ANSWER = 1.8  # what goes on for longer is laughter or talk
SILENCE = 4.0
SEAT_CLIP, SEAT_MEMORY = 2.0, 1800.0
CRY, LATE_CRY = 0.8, 1.5  # after the words, a quick cheer or groan has begun by then, and a slow one
BEATS = 0.33, 1.25  # of the players' own count
