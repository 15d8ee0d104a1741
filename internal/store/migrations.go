package store

// stateSteps takes a state file from each version to the next. Append a step for a change of format,
// with a stored copy of the new version under testdata; never edit a step that was released.
// A step may use :login, the file's owner.
var stateSteps = []string{createRecords, addActionStates, addThreadActions}

const createRecords = `CREATE TABLE records (
	sequence INTEGER PRIMARY KEY, kind TEXT NOT NULL, pull TEXT NOT NULL, id TEXT NOT NULL,
	written INTEGER NOT NULL, value TEXT NOT NULL, UNIQUE (kind, pull, id))`

// addActionStates writes down what version 1 left to be guessed. In order:
//  1. The state, from "held" and "left", and the login.
//  2. How far back version 1 would look for a post whose reply was lost.
//  3. An approval is taken back by a later request for changes.
//  4. A bot command follows the nearest earlier approval of its head. If that is gone, it may have been
//     sent or cancelled, so the command follows one that is unknown, and is held.
const addActionStates = `
	UPDATE records SET value = json_set(value, '$.login', :login, '$.state', CASE
		WHEN value ->> 'held' THEN 'held'
		WHEN value ->> 'left' IS NOT NULL THEN 'uncertain'
		ELSE 'waiting' END)
	WHERE kind = 'action';

	UPDATE records SET value = json_set(value, '$.attempts', 1,
		'$.since', strftime('%Y-%m-%dT%H:%M:%SZ', value ->> 'left', '-1 hour'))
	WHERE kind = 'action' AND value ->> 'left' IS NOT NULL;

	UPDATE records SET value = json_set(value, '$.withdrawn', 'superseded')
	WHERE kind = 'action' AND value ->> 'verdict' = 'approved' AND value ->> 'state' != 'held' AND EXISTS (
		SELECT 1 FROM records AS later WHERE later.kind = 'action' AND later.pull = records.pull
			AND later.sequence > records.sequence AND later.value ->> 'verdict' = 'changes_requested');

	UPDATE records SET value = json_set(value, '$.follows', coalesce((
		SELECT earlier.id FROM records AS earlier WHERE earlier.kind = 'action' AND earlier.pull = records.pull
			AND earlier.sequence < records.sequence AND earlier.value ->> 'verdict' = 'approved'
			AND earlier.value ->> '$.of.head' = records.value ->> '$.of.head'
		ORDER BY earlier.sequence DESC), 'unknown'))
	WHERE kind = 'action' AND value ->> 'kind' = 'comment' AND value ->> '$.of.head' != '';

	UPDATE records SET value = json_remove(value, '$.held', '$.left') WHERE kind = 'action'`

// addThreadActions changes no record. Version 3 has actions that reply, resolve and edit, which a reader
// of version 2 would take for reviews; and done marks, places, viewed files and merge methods.
const addThreadActions = `SELECT 1`
