MATCH (t:Token {digest: $digest}) USING INDEX SEEK t:Token(digest)
RETURN t.json AS row
