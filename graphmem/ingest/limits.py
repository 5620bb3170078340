"""The limits on input, each far above real use. docs/formats.md lists them."""

MESSAGE_CHARACTERS = 2_000_000
LABEL_CHARACTERS = 500  # a speaker's name, a session id or an agent id
METADATA_CHARACTERS = 65_536  # of one message, as JSON
NESTING = 100
LINE_CHARACTERS = 16_000_000  # one line of a text or CSV file, or one JSON string
OBJECT_CHARACTERS = 128_000_000  # one JSON object, not counting its long lists
UNPACKED_BYTES = 8 * 2**30  # the conversation files of one zip or gzip
# Deflate reaches about 1,000 times, on filler. Small files may pack any amount.
PACKING_RATIO = 200
PACKING_RATIO_FROM_BYTES = 256 * 2**20
ARCHIVE_DEPTH = 3
