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
INSERT INTO records VALUES (8, 'draft', 'PR_1', 'D3', 1790000000, '{"id":"D3","pull":"PR_1","kind":"edit","body":"new","target":"C1","original":"old"}');
INSERT INTO records VALUES (9, 'action', 'a/b#1', 'A2', 1790000000, '{"id":"A2","kind":"reply","ref":{"repo":"a/b","number":1},"pull":"PR_1","body":"done","thread":{"id":"T1","anchor":{"path":"a.py","side":"RIGHT","line":4},"seen":["C1"],"draft":"D4"},"asked":"2026-09-21T14:13:20Z","login":"me","state":"waiting"}');
INSERT INTO records VALUES (10, 'action', 'a/b#1', 'A3', 1790000000, '{"id":"A3","kind":"edit","ref":{"repo":"a/b","number":1},"pull":"PR_1","body":"new","post":"C1","edits":[{"id":"D3","pull":"PR_1","kind":"edit","body":"new","target":"C1","original":"old"}],"asked":"2026-09-21T14:13:20Z","login":"me","state":"waiting"}');
INSERT INTO records VALUES (11, 'done', 'PR_1', '', 1790000000, '{"pull":"PR_1","as_of":"2026-09-21T14:13:20Z","keys":["mentioned ann 1790000000 "]}');
INSERT INTO records VALUES (12, 'place', 'PR_1', '', 1790000000, '{"head":"h2","path":"a.py","side":"RIGHT","line":4,"reading_order":true}');
INSERT INTO records VALUES (13, 'viewed-file', 'a/b', 'PR_1 a.py', 1790000000, '{"pull":"PR_1","number":1,"head":"h2","path":"a.py","old":"o","new":"n","digest":"d","noted_at":"2026-09-21T14:13:20Z"}');
INSERT INTO records VALUES (14, 'merge_method', 'a/b', '', 1790000000, '{"method":"squash"}');
PRAGMA user_version = 3;
