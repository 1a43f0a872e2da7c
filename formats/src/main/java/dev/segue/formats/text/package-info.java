/** What the text formats share: encodings, cursors, inference, and values to and from text. */
@NullMarked
package dev.segue.formats.text;

import org.jspecify.annotations.NullMarked;
