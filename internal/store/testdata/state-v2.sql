CREATE TABLE records (
		sequence INTEGER PRIMARY KEY, kind TEXT NOT NULL, pull TEXT NOT NULL, id TEXT NOT NULL,
		written INTEGER NOT NULL, value TEXT NOT NULL, UNIQUE (kind, pull, id));
INSERT INTO records VALUES (1, 'draft', 'PR_1', 'D1', 1790000000, '{"id":"D1","pull":"PR_1","kind":"line","body":"why?","target":"T1","anchor":{"path":"a.py","side":"RIGHT","line":4,"start_side":"LEFT","start_line":2},"old_blob":"o","new_blob":"n"}');
INSERT INTO records VALUES (2, 'mark', 'PR_1', '', 1790000000, '{"pull":"PR_1","seen":{"head":"h2","base":"b2","into":"main"},"before":{"head":"h1","base":"b1"},"updated":"2026-09-21T14:13:20Z"}');
INSERT INTO records VALUES (3, 'watch', 'PR_1', '', 1790000000, '{"pull":"PR_1","ref":{"repo":"a/b","number":1},"head":"h2","ci":"running"}');
INSERT INTO records VALUES (4, 'reviewed', 'PR_1', 'R1', 1790000000, '{"review":"R1","of":{"head":"h1","base":"b1"}}');
INSERT INTO records VALUES (5, 'pin', 'PR_1', '', 1790000000, '{"from":"b1","to":"h1","files":[{"path":"a.py","old_path":"b.py","old":{"id":"o","mode":33188},"new":{"id":"n","mode":33261},"patch":"@@ -1 +1 @@\n-a\n+b"}]}');
INSERT INTO records VALUES (6, 'action', 'a/b#1', 'A1', 1790000000, '{"id":"A1","kind":"review","ref":{"repo":"a/b","number":1},"pull":"PR_1","body":"fine","verdict":"approved","of":{"head":"h2","base":"b2","into":"main"},"title":"Fix","drafts":[{"id":"D2","pull":"PR_1","kind":"reply","body":"yes","target":"T1"}],"clear":true,"follows":"A0","joins":["C1"],"overrides":["R0"],"editing":true,"rewritten":true,"released":true,"asked":"2026-09-21T14:13:20Z","login":"me","credential":"0123","state":"uncertain","withdrawn":"cancelled","problem":"no reply","attempts":2,"known":["R1"],"since":"2026-09-21T13:13:21Z","through":"R2"}');
INSERT INTO records VALUES (7, 'receipt', 'a/b#1', 'A0', 1790000000, '{"action":"A0","outcome":"refused","problem":"the head moved"}');
PRAGMA user_version = 2;
