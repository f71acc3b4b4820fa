package tidemark.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.LinkedHashMap;
import java.util.Map;
import tidemark.core.json.Json;

/** Sends one HTTP request as exact bytes. Like most clients, it sends the whole request before it reads. */
final class RawHttp {
    private final String requestLine;
    private final Map<String, String> headers = new LinkedHashMap<>();
    private byte[] part = new byte[0];
    private int repeats;

    RawHttp(String methodAndTarget) {
        requestLine = methodAndTarget + " HTTP/1.1\r\n";
        header("Host", "localhost").header("Connection", "close");
    }

    record Answer(int status, String head, String body) {
        JsonNode json() {
            return Json.parse(body);
        }

        String reason() {
            return json().at("/error/reason").asText();
        }
    }

    RawHttp header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    RawHttp body(String json) {
        return body(json.getBytes(UTF_8), 1);
    }

    RawHttp body(byte[] repeatedPart, int times) {
        part = repeatedPart;
        repeats = times;
        headers.putIfAbsent("Content-Type", "application/json");
        return isChunked() ? this : header("Content-Length", Long.toString((long) part.length * times));
    }

    Answer sendTo(HttpServer server) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            write(socket.getOutputStream());
            String[] reply = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Answer(Integer.parseInt(reply[0].substring(9, 12)), reply[0], reply[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(OutputStream out) throws IOException {
        StringBuilder head = new StringBuilder(requestLine);
        headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        out.write((head + "\r\n").getBytes(UTF_8));
        for (int i = 0; i < repeats; i++) {
            frame(out, Integer.toHexString(part.length) + "\r\n");
            out.write(part);
            frame(out, "\r\n");
        }
        frame(out, "0\r\n\r\n");
    }

    private void frame(OutputStream out, String framing) throws IOException {
        if (isChunked()) {
            out.write(framing.getBytes(UTF_8));
        }
    }

    private boolean isChunked() {
        return headers.containsKey("Transfer-Encoding");
    }
}
