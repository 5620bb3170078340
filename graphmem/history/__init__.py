"""From assertions to entities, intervals and events. No I/O and no clock."""
