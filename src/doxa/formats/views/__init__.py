"""What people look at: a picture as a page or as Mermaid, and the auditor's report."""
