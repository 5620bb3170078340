"""The limits on input, each far above real use. docs/formats.md lists them."""

MESSAGE_CHARACTERS = 2_000_000
LABEL_CHARACTERS = 500  # a speaker's name or a session id
NESTING = 100
RECORD_BYTES = 128 * 2**20  # one JSON record: a message, or a conversation that is read whole
LINE_CHARACTERS = 16 * 2**20  # one line of a text or CSV file, or one JSON string
UNPACKED_BYTES = 8 * 2**30  # the conversation files of one zip or gzip
# Chat exports pack about 5 to 30 times. Small files may pack any amount.
PACKING_RATIO = 200
PACKING_RATIO_FROM_BYTES = 32 * 2**20
ARCHIVE_FILES = 500_000
