"""Streams from real servers on this machine: MediaMTX for RTSP, and Python's own for HTTP."""

import base64
import contextlib
import hashlib
import http.client
import http.server
import itertools
import json
import logging
import queue
import re
import socket
import socketserver
import ssl
import subprocess
import sys
import threading
import time
import traceback
import urllib.request

import numpy as np
import pytest

from placeprint import CameraError
from placeprint.capture import streams
from placeprint.capture.sources import timed_frames
from placeprint.pictures.opencv import cv2
from placeprint_bench.town import photograph, place_name
from support import assert_refused, cli, ffmpeg, program, write_video

LOGIN = "ann:s3cr@t!"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def shows(frame, place):
    return np.abs(frame[:, :, ::-1] - photograph(place, 0).astype(float)).mean() < 5


@pytest.fixture
def elsewhere():
    """A port that the user did not give, and that must never be called."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"127.0.0.1:{server.getsockname()[1]}"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        deadline = threading.Timer(60, process.kill)
        deadline.start()
        try:
            yield process
        finally:
            deadline.cancel()
            process.kill()


@contextlib.contextmanager
def rtsp_camera(folder, port, place=None, redirect="127.0.0.1:1"):
    user, password = LOGIN.split(":")
    settings = dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False) | {
        "rtspAddress": f"127.0.0.1:{port}",
        "rtspTransports": ["tcp"],
        "authInternalUsers": [
            {"user": "any", "permissions": [{"action": "publish"}]},
            {"user": user, "pass": password, "permissions": [{"action": "read"}]},
        ],
        "paths": {
            "hall": {},
            "moved": {"source": "redirect", "sourceRedirect": f"rtsp://{redirect}/hall"},
        },
    }
    (folder / "mediamtx.yml").write_text(json.dumps(settings))
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(
            running(program("mediamtx"), cwd=folder, stdout=subprocess.PIPE)
        )
        assert any("listener opened" in line for line in server.stdout)
        if place is not None:
            film = write_video(folder / "film.mp4", [photograph(place, 0)] * 4)
            clip = ffmpeg(folder / "clip.mp4", "-i", film, "-c:v libx264 -bf 0")
            sending = f"-c copy -f rtsp -rtsp_transport tcp rtsp://127.0.0.1:{port}/hall".split()
            looping = program("ffmpeg"), "-nostdin", "-v", "quiet", "-re", "-stream_loop", "-1"
            stack.enter_context(running(*looping, "-i", clip, *sending))
            assert any("is publishing" in line for line in server.stdout)
        yield


def test_watch_follows_an_rtsp_camera_through_a_restart(model, tmp_path):
    port = free_port()
    command = sys.executable, "-m", "placeprint", "watch", model, "--json", "--budget-ms", "inf"
    address, pipe = f"rtsp://{LOGIN}@127.0.0.1:{port}/hall?key=s3cr", subprocess.PIPE
    with contextlib.ExitStack() as stack:
        with rtsp_camera(tmp_path, port, 0):
            watch = stack.enter_context(running(*command, address, stdout=pipe, stderr=pipe))
            first = json.loads(watch.stdout.readline())
        with rtsp_camera(tmp_path, port, 3):
            second = next(line for line in map(json.loads, watch.stdout) if line["place"])
            watch.terminate()
        errors = watch.stderr.read()
    name = f"rtsp://127.0.0.1:{port}/hall"
    assert [(line["source"], line["place"]) for line in (first, second)] == [
        (name, place_name(0)),
        (name, place_name(3)),
    ]
    assert second["seconds"] > first["seconds"]
    assert errors == f"{name} has dropped. Connecting again.\n{name} is back.\n"


def test_an_rtsp_server_s_refusals_are_named(tmp_path, elsewhere):
    port = free_port()
    with rtsp_camera(tmp_path, port, redirect=elsewhere):
        for login, path, cause in (
            ("", "hall", "wants a login"),
            ("ann:wrong@", "hall", "another user or password"),
            (f"{LOGIN}@", "hall", "status 404"),
            (f"{LOGIN}@", "moved", "redirects"),
        ):
            with pytest.raises(CameraError, match=cause):
                next(timed_frames(f"rtsp://{login}127.0.0.1:{port}/{path}"))


BASIC = 'Basic realm="camera"'


def digest_offer(algorithm):
    return f'Digest realm="camera", nonce="n0nce", qop="auth", algorithm={algorithm}'


def is_right(login, path):
    """By RFC 7617 for Basic, and by section 3.4 of RFC 7616 for Digest."""
    scheme, _, rest = login.partition(" ")
    if scheme != "Digest":
        return login == f"Basic {base64.b64encode(LOGIN.encode()).decode()}"
    given = urllib.request.parse_keqv_list(urllib.request.parse_http_list(rest))
    algorithm = given.get("algorithm", "MD5")

    def hashed(*parts):
        name = algorithm.removesuffix("-sess").replace("-", "").lower()
        return hashlib.new(name, ":".join(parts).encode()).hexdigest()

    secret = hashed(LOGIN.replace(":", ":camera:"))
    if algorithm.endswith("-sess"):
        secret = hashed(secret, "n0nce", given["cnonce"])
    counted = (given["nc"], given["cnonce"], "auth") if "qop" in given else ()
    return given["response"] == hashed(secret, "n0nce", *counted, hashed("GET", path))


@contextlib.contextmanager
def http_camera(answer, offers=(BASIC,), logins=None, tls=None):
    """`answer` gets each request that has the right password. `logins` gets each one tried."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def reply(self, status, headers, body=b""):
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def do_GET(self):
            login = self.headers["Authorization"] or ""
            if login and logins is not None:
                logins.append(login)
            if not is_right(login, self.path):
                self.send_response(401)
                for offer in offers:
                    self.send_header("WWW-Authenticate", offer)
                return self.end_headers()
            with contextlib.suppress(ConnectionError, ssl.SSLEOFError):
                answer(self)

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"{'https' if tls else 'http'}://{LOGIN}@127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def send_mjpeg(request, place, until):
    jpeg = cv2.imencode(".jpg", photograph(place, 0)[:, :, ::-1])[1].tobytes()
    request.reply(200, {"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
    while not until.wait(0.02):
        head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
        request.wfile.write(head.encode() + jpeg + b"\r\n")


def endless_mjpeg(request):
    send_mjpeg(request, 2, threading.Event())


def first_frame(address):
    with contextlib.closing(timed_frames(address)) as frames:
        return next(frames)[1]


@pytest.mark.parametrize("offers", [[BASIC], [digest_offer("MD5")], [BASIC, digest_offer("MD5")]])
def test_a_wrong_password_is_tried_once(offers):
    logins = []
    with (
        http_camera(endless_mjpeg, offers, logins) as address,
        pytest.raises(CameraError, match="another user or password"),
    ):
        first_frame(address.replace("s3cr", "wrong"))
    assert len(logins) == 1


def test_a_wrong_rtsp_password_is_tried_once():
    logins = []

    class Refusing(socketserver.StreamRequestHandler):
        def handle(self):
            while self.rfile.readline():
                asked = http.client.parse_headers(self.rfile)
                logins.extend(asked.get_all("Authorization", []))
                fields = f"CSeq: {asked['CSeq']}\r\nWWW-Authenticate: {digest_offer('MD5')}"
                self.wfile.write(f"RTSP/1.0 401 Unauthorized\r\n{fields}\r\n\r\n".encode())

    with socketserver.TCPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            with pytest.raises(CameraError, match="another user or password"):
                first_frame(f"rtsp://{LOGIN}@127.0.0.1:{server.server_address[1]}/hall")
        finally:
            server.shutdown()
    assert len(logins) == 1


@pytest.mark.parametrize("offer", [BASIC, digest_offer("MD5"), digest_offer("SHA-256")])
def test_with_no_user_it_says_that_a_login_is_wanted(offer):
    logins = []
    with (
        http_camera(endless_mjpeg, [offer], logins) as address,
        pytest.raises(CameraError, match=r"wants a login.*USER:PASSWORD@"),
    ):
        first_frame(address.replace(f"{LOGIN}@", ""))
    assert not logins


@pytest.mark.parametrize(
    "offers",
    [
        *([digest_offer(name)] for name in ("MD5", "MD5-sess", "SHA-256", "SHA-256-sess")),
        ['Digest realm="camera", nonce="n0nce"'],
        [BASIC, "Negotiate", digest_offer("SHA-512-256"), digest_offer("SHA-256")],
        [f"{BASIC}, Negotiate, {digest_offer('MD5')}"],
    ],
)
def test_each_kind_of_digest_logs_in_and_no_password_is_sent_or_logged(offers, caplog):
    logins = []
    caplog.set_level(logging.DEBUG)
    with http_camera(endless_mjpeg, offers, logins) as address:
        assert shows(first_frame(f"{address}/video?key=s3cr"), 2)
    assert [login.split()[0] for login in logins] == ["Digest"] and "s3cr" not in caplog.text


@pytest.mark.parametrize(
    "offer",
    [
        "Negotiate",
        digest_offer("SHA-512-256"),
        "Digest realm",
        f"{BASIC}, {digest_offer('SHA-512-256')}",
    ],
)
def test_an_unknown_kind_of_login_is_named(offer):
    with (
        http_camera(endless_mjpeg, [offer]) as address,
        pytest.raises(CameraError, match="a kind of login"),
    ):
        first_frame(address)


@pytest.mark.parametrize(
    "header", [("Server ", "cam"), ("Cache Control", "no"), ("Content-Length", "-1")]
)
def test_a_camera_s_sloppy_headers_do_no_harm(header):
    def answer(handler):
        end = handler.end_headers
        handler.end_headers = lambda: (handler.send_header(*header), end())
        endless_mjpeg(handler)

    with http_camera(answer) as address:
        assert shows(first_frame(address), 2)


def test_redirects_do_not_multiply_the_logins():
    logins = []

    def onward(handler):
        handler.reply(302, {"Location": f"{handler.path}x"})

    with http_camera(onward, [BASIC], logins) as address, pytest.raises(CameraError):
        first_frame(address)
    assert len(logins) == 2


def test_a_camera_s_own_certificate_counts_only_when_it_is_named(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    making = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=camera"
    names = "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate
    subprocess.run([program("openssl"), *making.split(), *names], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with http_camera(endless_mjpeg, tls=tls) as address:
        with pytest.raises(CameraError, match="certificate verify failed"):
            first_frame(address)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert shows(first_frame(address), 2)


def test_live_h264_gives_the_newest_frame(tmp_path, monkeypatch):
    """The camera sends a frame only when the one before has been seen, so no clock is involved."""
    monkeypatch.setenv("OPENCV_FFMPEG_THREADS", "16")  # as on a computer with so many cores
    noise = np.random.default_rng(0).integers(0, 3, (100, 48, 64, 3), np.uint8)
    film = write_video(tmp_path / "film.avi", [n + 2 * i for i, n in enumerate(noise)])
    encoding = "-c:v libx264 -qp 1 -bf 0 -x264-params aud=1"
    clip = ffmpeg(tmp_path / "clip.h264", "-i", film, encoding)
    pictures = [frame for _, frame in timed_frames(clip)]
    data = clip.read_bytes()
    # A frame is sent with the next one's delimiter, by which a decoder knows that it is whole.
    ends = [found.end() + 6 for found in re.finditer(b"\0\0\1\x09", data)][1:]
    outgoing = queue.Queue()
    outgoing.put(data[: ends[79]])
    calls = itertools.count()

    def answer(request):
        if next(calls):  # a frame was held back until the stream counted as dropped
            return request.reply(401, {})
        request.reply(200, {"Content-Type": "video/h264"})
        for piece in iter(outgoing.get, None):
            request.wfile.write(piece)

    with http_camera(answer) as address, contextlib.closing(timed_frames(address)) as frames:
        try:
            assert any(np.array_equal(frame, pictures[79]) for _, frame in frames)
            for number in range(80, 90):
                outgoing.put(data[ends[number - 1] : ends[number]])
                assert np.array_equal(next(frames)[1], pictures[number])
        finally:
            outgoing.put(None)


@pytest.mark.parametrize("drop", ["closes", "falls silent"])
def test_an_mjpeg_camera_is_connected_again(monkeypatch, elsewhere, drop):
    monkeypatch.setattr(streams, "PATIENCE_SECONDS", 1)
    monkeypatch.setenv("http_proxy", f"http://{elsewhere}")
    monkeypatch.setenv("no_proxy", "")
    dropped, over = threading.Event(), threading.Event()

    def answer(request):
        if request.path == "/":
            return request.reply(302, {"Location": "/video"})
        if dropped.is_set():
            return send_mjpeg(request, 3, over)
        send_mjpeg(request, 0, dropped)
        over.wait(0 if drop == "closes" else 20)

    with http_camera(answer) as address, contextlib.closing(timed_frames(address)) as frames:
        assert shows(next(frames)[1], 0)
        dropped.set()
        start = time.monotonic()
        assert any(shows(frame, 3) for _, frame in frames) and time.monotonic() - start < 10
        over.set()


def test_a_video_file_on_a_server_is_played_once(tmp_path):
    data = write_video(tmp_path / "a.mp4", [photograph(2, 0)] * 7).read_bytes()
    headers = {"Content-Type": "video/mp4", "Content-Length": len(data)}
    with http_camera(lambda request: request.reply(200, headers, data)) as address:
        assert [shows(frame, 2) for _, frame in timed_frames(address)] == [True] * 7


def test_a_video_file_that_breaks_off_is_not_played():
    headers = {"Content-Type": "video/mp4", "Content-Length": 999}
    with (
        http_camera(lambda request: request.reply(200, headers, b"the start")) as address,
        pytest.raises(CameraError, match=r"cannot be fetched.*cut off"),
    ):
        first_frame(address)


def test_ffmpeg_gets_its_options(elsewhere):
    """They keep it to one host, and not every OpenCV passes them on."""
    assert not streams._capture(f"tcp://{elsewhere}", "protocol_whitelist;file").isOpened()


def test_no_other_address_is_contacted(elsewhere):
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://{elsewhere}/0.ts\n".encode()
    answers = {
        "/moved": ("redirects", 302, {"Location": f"http://{elsewhere}/"}),
        "/a.m3u8": ("playlist", 200, {"Content-Type": "application/x-mpegURL"}, playlist),
        "/b.m3u8": ("gives no video", 200, {}, playlist),
        "/round": ("redirects", 302, {"Location": "/round"}),
        "/gone": ("status 404", 404, {}),
    }
    with http_camera(lambda request: request.reply(*answers[request.path][1:])) as address:
        for path, (cause, *_) in answers.items():
            with pytest.raises(CameraError, match=cause):
                next(timed_frames(address + path))
        with pytest.raises(CameraError, match="another user or password"):
            next(timed_frames(address.replace("ann", "bob")))


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("rtsp://ann:s3cr@t@HOST/hall", "rtsp://HOST/hall cannot be reached"),
        ("http://HOST/video.cgi?user=ann&pwd=s3cr", "http://HOST/video.cgi cannot be reached"),
        ("rtsp://HOST/user=ann_password=s3cr_channel=1", "rtsp://HOST/ cannot be reached"),
        ("rtsp://ann:s3cr/t@HOST/hall", "%2F"),
        ("rtsp://ann:12#s3cr@HOST/hall", "%23"),
        ("rtsp://ann:[s3cr]@HOST/hall", "%5B"),
        ("rtsp://ann:s3cr", "Write it like"),
        ("rtsp:/ann:s3cr@HOST", "Write it like"),
        ("ann:s3cr@HOST/hall", "Write it like"),
        ("rtmp://ann:s3cr@HOST/hall", "Write it like"),
    ],
)
def test_a_password_is_in_no_message(address, cause):
    host = f"127.0.0.1:{free_port()}"
    address = address.replace("HOST", host)
    with pytest.raises(CameraError, match=cause.replace("HOST", host)) as caught:
        next(timed_frames(address))
    assert "s3cr" not in "".join(traceback.format_exception(caught.value))


def test_an_address_in_the_model_s_place_is_not_printed(model):
    done = cli("watch", f"rtsp://{LOGIN}@127.0.0.1:{free_port()}/hall", model)
    assert_refused(done, "Give the model", status=2)
    assert "s3cr" not in done.stderr
