package dev.segue.api;

import dev.segue.job.run.JobPreview;
import dev.segue.spi.error.Names;
import java.util.List;

/**
 * What a query makes of the start of its sources, with every window closed. Nothing was written.
 */
public final class QueryPreview {
  private final Session session;
  private final JobPreview preview;

  QueryPreview(Session session, JobPreview preview) {
    this.session = session;
    this.preview = preview;
  }

  /** The first rows of the first output. */
  public Rows rows() {
    return rows(preview.outputs().get(0).name());
  }

  /** The first rows of a named output. */
  public Rows rows(String output) {
    return preview.outputs().stream()
        .filter(each -> each.name().equals(output))
        .map(each -> new Rows(session, each.columns(), each.firstRows()))
        .findFirst()
        .orElseThrow(
            () ->
                new AnalysisException(
                    Names.unknown(
                            "output",
                            output,
                            preview.outputs().stream().map(JobPreview.Output::name).toList())
                        .getMessage()));
  }

  /** Each step's rows in and out, inputs first. */
  public List<StepProgress> steps() {
    return Reports.steps(preview.status().steps());
  }

  /** The seams that it crossed. */
  public List<SeamReport> seams() {
    return preview.status().seams().stream().map(SeamReport::new).toList();
  }
}
