-- Advance a counter, and return the last id reserved.
INSERT INTO counters (name, last) VALUES (:name, :count)
ON CONFLICT (name) DO UPDATE SET last = counters.last + excluded.last
RETURNING last
