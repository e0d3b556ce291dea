package org.hexagondiff.app.batch;

import org.hexagondiff.app.batch.results.ResultRow;

/** Hears how a batch goes, always on the thread that called it. */
public interface BatchLog {

  /** Gets each row, saved ones included. */
  void finished(ResultRow row);

  /** Gets the cause of a row's error if it is no fault of the input, such as a lack of memory. */
  void crashed(Throwable failure);

  /** Gets the state of the run, up to many times a second. */
  void progress(String status);
}
