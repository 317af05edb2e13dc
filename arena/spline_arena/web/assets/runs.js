// Starts the list of runs.

new Pyramid(byId("cover")).show(finalScene(run.sample));
followChanges();
