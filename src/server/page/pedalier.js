// Calls a pedalier server and fills a feedback pane. Any site that the server allows may include it.
(() => {
  "use strict";
  const home = document.currentScript?.src || document.baseURI;
  const MOST_TRIES = 5;

  window.Pedalier = class {
    #attempts = new Map();
    #latest = null;

    /**
     * url: the server, if not the one that this script came from.
     * exercise: the name of the exercise. token: the server's token, if it has one.
     * pane: the element that `grade` fills. onLine: told the line to highlight, or null.
     */
    constructor({ url, exercise, token, pane, onLine } = {}) {
      this.root = url ? new URL(url.replace(/\/?$/, "/"), document.baseURI) : new URL(".", home);
      Object.assign(this, { exercise, token, pane, onLine });
    }

    async exercises() {
      return (await this.#call("")).exercises;
    }

    describe() {
      return this.#call(this.#path(""));
    }

    /** Reads the code without running it. It leaves the pane alone, and counts as no attempt. */
    check(code, more = {}) {
      return this.#call(this.#path("/check"), { code, attempt: this.#attempt(), ...more });
    }

    /** Grades the code and shows the result. Attempts are counted unless `more` gives one. */
    async grade(code, more = {}) {
      const { exercise, pane } = this;
      const attempt = this.#attempt();
      const call = (this.#latest = this.#call(this.#path("/grade"), { code, attempt, ...more }, MOST_TRIES));
      const isWanted = () => this.#latest === call && this.exercise === exercise;
      pane?.setAttribute("aria-busy", "true");
      try {
        const reply = await call;
        if (reply.correct !== null) this.#attempts.set(exercise, reply.correct ? 0 : attempt);
        if (isWanted()) this.show(reply);
        return reply;
      } catch (error) {
        if (isWanted() && pane) pane.textContent = `Your work was not graded. ${error.message}`;
        throw error;
      } finally {
        if (this.#latest === call) pane?.removeAttribute("aria-busy");
      }
    }

    /** Puts a reply in the pane. The server has escaped all that a student wrote or printed. */
    show(reply) {
      if (this.pane) this.pane.innerHTML = reply.html;
      this.onLine?.(reply.blockpy.DATA.location?.line ?? null);
    }

    #attempt() {
      return (this.#attempts.get(this.exercise) ?? 0) + 1;
    }

    #path(action) {
      return `/${encodeURIComponent(this.exercise)}${action}`;
    }

    async #call(path, body, tries = 1) {
      const headers = {};
      if (this.token) headers.Authorization = `Bearer ${this.token}`;
      if (body) headers["Content-Type"] = "application/json";
      const request = { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) };
      const response = await fetch(new URL(`api/exercises${path}`, this.root), request).catch(() => {
        throw new Error("The server cannot be reached.");
      });
      if (response.ok) return response.json();
      if (response.status === 503 && tries > 1) {
        // The random part keeps a whole class from coming back at once.
        const seconds = (Number(response.headers.get("Retry-After")) || 2) * (1 + Math.random());
        await new Promise((resume) => setTimeout(resume, 1000 * seconds));
        return this.#call(path, body, tries - 1);
      }
      const { error } = await response.json().catch(() => ({}));
      throw Object.assign(new Error(error ?? `The server answered ${response.status}.`), { status: response.status });
    }
  };
})();
