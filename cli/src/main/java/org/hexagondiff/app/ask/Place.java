package org.hexagondiff.app.ask;

import org.hexagondiff.InvalidInputException;

/** The one way in which a request states its region. */
public enum Place {
  SPEC("SPEC", "a VNN-LIB file"),
  RANGES("--ranges", "--ranges"),
  AROUND("--around", "--around");

  private final String flag;
  private final String words;

  Place(String flag, String words) {
    this.flag = flag;
    this.words = words;
  }

  /** Returns the name of the file that states the region. */
  String file(Flags flags) {
    return flags.text(flag).orElseThrow();
  }

  /** Refuses flags that state no region, or more than one. */
  public static Place of(Flags flags) {
    boolean moves = false;
    for (String move : Around.MOVES) {
      flags.requireWith(move, "--around");
      moves |= flags.has(move);
    }
    flags.requireWith("--clip", "--around");
    Place given = null;
    for (Place place : values()) {
      if (flags.has(place.flag)) {
        if (given != null) {
          throw new InvalidInputException(
              "give " + given.words + " or " + place.words + ", not both");
        }
        given = place;
      }
    }
    if (given == null) {
      throw new InvalidInputException(
          "no region: give a VNN-LIB file, --ranges FILE.csv, or --around SAMPLES with --radius R,"
              + " --shift S or --scale G");
    }
    if (given == AROUND && !moves) {
      throw new InvalidInputException(
          "--around needs " + String.join(", ", Around.MOVES) + " or several of them");
    }
    return given;
  }
}
