const all = (selector, within = document) => [...within.querySelectorAll(selector)];

all(".searchable").forEach(startSearch);
all("#tracker").forEach(startTracker);
all(".canvas").forEach(startFigure);
all(".canvas").forEach(startZoom);
