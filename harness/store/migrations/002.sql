-- What a bisection was asked, as JSON. Earlier rows keep NULL here, and have `arguments` instead.
ALTER TABLE bisections ADD COLUMN request TEXT;

-- The indexes that its answers came from, without credentials. NULL in earlier rows.
ALTER TABLE bisections ADD COLUMN indexes TEXT;
