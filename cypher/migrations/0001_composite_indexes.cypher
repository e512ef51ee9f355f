// The indexes over two properties, which neomodel cannot declare. The rest are in store/schema.py.
CREATE INDEX item_shelf IF NOT EXISTS FOR (i:Item) ON (i.shelf, i.seq);
CREATE INDEX item_rack IF NOT EXISTS FOR (i:Item) ON (i.rack, i.seq);
CREATE INDEX item_slot IF NOT EXISTS FOR (i:Item) ON (i.slot, i.ends);
CREATE INDEX conflict_shelf IF NOT EXISTS FOR (c:Conflict) ON (c.shelf, c.closed, c.seq);
CREATE INDEX conflict_rack IF NOT EXISTS FOR (c:Conflict) ON (c.rack, c.closed, c.seq);
CREATE INDEX conflict_order IF NOT EXISTS FOR (c:Conflict) ON (c.shelf, c.seq);
CREATE INDEX conflict_project_order IF NOT EXISTS FOR (c:Conflict) ON (c.rack, c.seq);
CREATE INDEX change_time IF NOT EXISTS FOR (c:Change) ON (c.project, c.at);
CREATE INDEX task_lane IF NOT EXISTS FOR (t:Task) ON (t.lane, t.seq);
CALL db.awaitIndexes(600);
