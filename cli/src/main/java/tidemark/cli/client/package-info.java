/** What the commands that call a running node share. May use HTTP and the terminal, and nothing of a node's insides. */
@NullMarked
package tidemark.cli.client;

import org.jspecify.annotations.NullMarked;
