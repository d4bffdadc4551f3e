package orca.faults;

import tools.jackson.databind.json.JsonMapper;

/** The one mapper of histories, saved runs and reports. */
public final class Json {
    /** Jackson 3's own defaults would spell enums by {@code toString}, sort fields, and let unknown ones pass. */
    public static final JsonMapper MAPPER = JsonMapper.builderWithJackson2Defaults().build();

    private Json() {}
}
