RETURN true AS row
