"""Who may use the page: only a browser on this machine that was given the token."""

from hmac import compare_digest

from flask import Flask, Response, abort, request

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def restrict(app: Flask, token: str) -> None:
    """The token is no cookie, which a browser would also send to every other port of this machine."""

    @app.before_request
    def check_caller() -> None:
        host, port = request.headers.get("Host", ""), request.environ["SERVER_PORT"]
        # Another name that resolves to this machine would let that name's site read the page.
        if (host if ":" in host else f"{host}:80") not in (f"{HOST}:{port}", f"localhost:{port}"):
            abort(403, "This page answers only at its own address.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "This page takes no requests from other sites.")
        given = request.headers.get("X-Token") or request.args.get("token", "")
        # The scripts and the style sheet are the package's own, and tell nothing.
        if request.endpoint != "static" and not compare_digest(given.encode(), token.encode()):
            abort(403, "Open the whole address that qgen review printed, with its token.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
