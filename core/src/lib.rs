//! The model behind pedalier: submissions, feedback, reports, tools and resolvers.
