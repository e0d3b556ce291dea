package org.hexagondiff.app.ask;

import org.hexagondiff.Cancellation;
import org.hexagondiff.Options;
import org.hexagondiff.Progress;
import org.hexagondiff.app.report.Totals;

/** Whoever waits for a request: hears remarks and progress, and may cancel it. */
public interface RequestListener {
  /** Takes one line about something that is probably a mistake. */
  void warning(String message);

  /** Takes one line that is needed to read the result correctly. */
  void note(String message);

  /** Takes one line for those who asked to hear more. */
  default void detail(String message) {}

  /** Takes the size of a finished search, for the same. */
  default void detail(Totals totals) {}

  /** Takes the state of a search, on any thread. The prefix says which of several it is. */
  default void progress(String prefix, Progress progress) {}

  /** Returns the options of a single search whose progress this hears. */
  default Options following(Options options) {
    return options.withListener(progress -> progress("", progress));
  }

  /** Writes a command as this listener would type it: by default, for a shell. */
  default String spell(String command, Flags flags) {
    return ShellCommand.spell(command, flags);
  }

  /** Returns the token that stops the request: by default, one that nobody cancels. */
  default Cancellation cancellation() {
    return new Cancellation();
  }
}
