// Follows a running analysis. The server cancels one that no page follows.
(() => {
  const reports = new EventSource(`${location.pathname}/progress`);
  const title = document.title;

  reports.onmessage = ({ data }) => {
    const { state, stage, percent, seconds } = JSON.parse(data);
    if (state !== "running") {
      reports.close();
      return location.reload();
    }
    const bar = document.querySelector("progress");
    if (!bar) return;
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    document.getElementById("stage").textContent = `${stage}…`;
    document.getElementById("done").textContent = percent === null ? time : `${percent}% · ${time}`;
    if (percent === null) return;
    bar.value = percent;
    document.title = `${percent}% · ${title}`;
  };

  // The browser tries again by itself, unless a new server answers that knows no such analysis.
  reports.onerror = () => {
    if (reports.readyState === EventSource.CLOSED) location.reload();
    else document.getElementById("stage").textContent = "The server does not answer.";
  };

  addEventListener("pagehide", () => reports.close());
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
})();
