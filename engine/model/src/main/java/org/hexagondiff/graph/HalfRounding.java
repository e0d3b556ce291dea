package org.hexagondiff.graph;

/**
 * Whether a runtime that may hold a float16 tensor in float32 rounds it.
 *
 * @param doubt empty unless it may do either; where doubts are equal, it does the same
 */
public record HalfRounding(boolean happens, String doubt) {
  public static final HalfRounding ALWAYS = new HalfRounding(true, "");
  public static final HalfRounding NEVER = new HalfRounding(false, "");

  public static HalfRounding perhaps(String doubt) {
    return new HalfRounding(true, doubt);
  }

  public boolean isCertain() {
    return happens && doubt.isEmpty();
  }
}
