/**
 * Protobuf messages, to and from batches. Its libraries are optional: see {@link
 * ProtobufLibraries}.
 */
@NullMarked
package dev.segue.formats.protobuf;

import org.jspecify.annotations.NullMarked;
