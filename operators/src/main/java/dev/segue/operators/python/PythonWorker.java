package dev.segue.operators.python;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Speaks the protocol of {@code worker.py} to one process, for one thread at a time. */
final class PythonWorker implements AutoCloseable {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private final PythonProcess process;
  private boolean ready = true;

  /** Some of an operator's output, with the input row that each row came from. */
  record Results(Batch rows, int[] sources) {}

  /** Reads what a reply holds besides rows, from the start of its list. */
  interface Answers {
    void read(JsonParser json) throws IOException;
  }

  /** Writes the fields of a request. */
  interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  PythonWorker(PythonProcess process) {
    this.process = process;
  }

  /** Whether its last request was answered in full, and without an error. */
  boolean isReady() {
    return ready;
  }

  /** Loads the class, and returns whether it is a keyed operator. */
  boolean load(Script script) {
    send(
        "load",
        json -> {
          json.writeStringField("path", script.path());
          json.writeStringField("file", script.file());
          json.writeStringField("class", script.className());
          json.writeStringField("source", script.source());
        });
    boolean[] isKeyed = {false};
    next(StructType.EMPTY, json -> isKeyed[0] = json.nextBooleanValue());
    return isKeyed[0];
  }

  /** Replaces its instance of the class. */
  void create(Node.Entries properties, StructType input, StructType output) {
    call(
        "create",
        json -> {
          json.writeFieldName("properties");
          WireValues.writeTree(properties, json);
          WireValues.writeType("input", input, json);
          WireValues.writeType("output", output, json);
        });
  }

  void register(Map<String, Expression.Literal> variables) {
    Map<String, Node> state = new LinkedHashMap<>();
    variables.forEach((name, value) -> state.put(name, new Node.Attached(value, Location.NOWHERE)));
    call(
        "register",
        json -> {
          json.writeFieldName("state");
          WireValues.writeTree(new Node.Entries(state, Location.NOWHERE), json);
        });
  }

  /** Sends rows, whose results {@link #next} then gives. */
  void submit(Batch rows, StructType schema) {
    send("process", json -> WireValues.writeRows(rows, schema, json));
  }

  /** The next reply's rows, or null once the request is done. */
  @Nullable Results next(StructType output) {
    return next(output, json -> {});
  }

  /** The same, for a request whose last reply may have an answer. */
  @Nullable Results next(StructType output, Answers answers) {
    try (JsonParser json = JSON.createParser(process.receive())) {
      json.nextToken();
      String first = json.nextFieldName();
      if (first == null || first.equals("answer")) {
        if (first != null) {
          json.nextToken();
          answers.read(json);
        }
        ready = true;
        return null;
      } else if (first.equals("error")) {
        throw new SegueException(json.nextTextValue());
      }
      return results(json, output);
    } catch (IOException e) {
      throw process.died(e);
    }
  }

  @Override
  public void close() {
    process.close();
  }

  private static Results results(JsonParser json, StructType output) throws IOException {
    IntStream.Builder sources = IntStream.builder();
    json.nextToken();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      sources.add(json.getIntValue());
    }
    int[] rowSources = sources.build().toArray();
    StructBuilder rows = new StructBuilder(output, rowSources.length);
    json.nextFieldName();
    json.nextToken();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      rows.appendValue(WireValues.read(output, json));
    }
    return new Results(rows.buildBatch(), rowSources);
  }

  void call(String request, Fields fields) {
    send(request, fields);
    next(StructType.EMPTY);
  }

  void send(String request, Fields fields) {
    ready = false;
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (JsonGenerator json = JSON.createGenerator(bytes)) {
        json.writeStartObject();
        json.writeStringField("do", request);
        fields.write(json);
        json.writeEndObject();
      }
      process.send(bytes.toByteArray());
    } catch (IOException e) {
      throw process.died(e);
    }
  }
}
