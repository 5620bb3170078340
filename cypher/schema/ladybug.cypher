// The graph of one tenant in LadybugDB. Times are ISO 8601 text in UTC; utc_offset is in minutes.
// The embedded store reads its columns from here: give a new property of the model a line.

CREATE NODE TABLE Entity (
    id STRING PRIMARY KEY,
    user_id STRING,
    name STRING,
    type STRING,
    aliases STRING[],
    nouns STRING[],
    number DOUBLE
);

CREATE NODE TABLE Event (
    id STRING PRIMARY KEY,
    user_id STRING,
    text STRING,
    verb STRING,
    head STRING,
    status STRING,
    valid_from STRING,
    valid_to STRING,
    precision STRING,
    said_at STRING,
    utc_offset INT64
);

CREATE NODE TABLE Message (
    id STRING PRIMARY KEY,
    user_id STRING,
    role STRING,
    speaker STRING,
    content STRING,
    session_id STRING,
    position INT64,
    said_at STRING,
    utc_offset INT64,
    recorded_at STRING
);

CREATE REL TABLE FACT (
    FROM Entity TO Entity,
    id STRING,
    user_id STRING,
    predicate STRING,
    valid_from STRING,
    valid_to STRING,
    local_from STRING,
    local_to STRING,
    from_precision STRING,
    to_precision STRING,
    modality STRING,
    status STRING,
    said_at STRING,
    utc_offset INT64,
    message_ids STRING[]
);

CREATE REL TABLE TRANSITION (
    FROM Entity TO Entity,
    id STRING,
    user_id STRING,
    subject STRING,
    subject_id STRING,
    predicate STRING,
    at STRING,
    precision STRING,
    fact_id STRING
);

CREATE REL TABLE INVOLVES (
    FROM Event TO Entity,
    id STRING,
    user_id STRING,
    role STRING
);

CREATE REL TABLE STATED_IN (
    FROM Event TO Message,
    id STRING,
    user_id STRING
);

CREATE REL TABLE NEXT (
    FROM Message TO Message,
    id STRING,
    user_id STRING
);
