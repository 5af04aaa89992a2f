CREATE VECTOR INDEX LinkwalkPages_meaning FOR (page:LinkwalkPages) ON page.vector
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine'}}
